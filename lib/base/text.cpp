#include "base/text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <memory>

#include "base/hash.hpp"
#include "latcrypt/bytes.hpp"

namespace latcrypt {
namespace {

constexpr std::size_t kShownBytes = 60;
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

struct Character {
  std::size_t size = 1;
  /// Negative for a byte that is not UTF-8.
  utf8proc_int32_t point = -1;

  [[nodiscard]] bool printable() const {
    const bool control = point < 0x20 || (point >= 0x7F && point <= 0x9F);
    const bool layout = (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
    return !control && !layout;
  }
};

Character first_character(std::string_view text) {
  Character character;
  const auto size = utf8proc_iterate(bytes_of(text).data(), std::ssize(text), &character.point);
  if (size > 0) character.size = static_cast<std::size_t>(size);
  return character;
}

}  // namespace

void refuse(const std::string& message, Reason reason) {
  throw DetailedError(Cause::request, message, reason);
}

std::string shown(std::string_view text) {
  std::string out = "'";
  while (!text.empty() && out.size() <= kShownBytes) {
    const Character character = first_character(text);
    const std::string_view bytes = text.substr(0, character.size);
    if (bytes == kNoBreakSpace) {
      out += "<no-break space>";
    } else if (character.printable()) {
      out += bytes;
    } else {
      for (std::size_t i = 0; i < bytes.size(); ++i) out += "\\x" + to_hex(bytes_of(bytes.substr(i, 1)));
    }
    text.remove_prefix(character.size);
  }
  return out + (text.empty() ? "'" : "...'");
}

std::string join(std::span<const std::string> parts, std::string_view between) {
  std::string out;
  for (std::size_t i = 0; i < parts.size(); ++i) out.append(i == 0 ? "" : between).append(parts[i]);
  return out;
}

std::size_t utf8_prefix_size(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size()) {
    const Character character = first_character(text.substr(size));
    if (character.point <= 0) break;
    size += character.size;
  }
  return size;
}

bool is_printable(std::string_view text) {
  while (!text.empty()) {
    const Character character = first_character(text);
    if (!character.printable()) return false;
    text.remove_prefix(character.size);
  }
  return true;
}

char32_t first_hidden(std::string_view text) {
  while (!text.empty()) {
    const auto [size, point] = first_character(text);
    const utf8proc_category_t category = utf8proc_category(point);
    const bool unusual = category == UTF8PROC_CATEGORY_CN || category == UTF8PROC_CATEGORY_CF ||
                         category == UTF8PROC_CATEGORY_ZS;
    if (unusual && point != ' ' && point != 0x200C && point != 0x200D) return static_cast<char32_t>(point);
    text.remove_prefix(size);
  }
  return 0;
}

bool starts_with_curly_quote(std::string_view text) {
  const utf8proc_int32_t point = first_character(text).point;
  return (point >= 0x2018 && point <= 0x201F) || point == 0xAB || point == 0xBB;
}

std::string to_nfc(std::string_view text) {
  utf8proc_uint8_t* mapped = nullptr;
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE);
  const auto size = utf8proc_map(bytes_of(text).data(), std::ssize(text), &mapped, options);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
  return std::string(size < 0 ? text : text_of({mapped, static_cast<std::size_t>(size)}));
}

std::string ascii_lower(std::string text) {
  for (char& c : text) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return text;
}

std::size_t blank_size(std::string_view text) {
  if (text.starts_with(kNoBreakSpace)) return kNoBreakSpace.size();
  return text.substr(0, 1).find_first_of(" \t\r\n") == 0 ? 1 : 0;
}

std::string_view trim(std::string_view text) {
  while (const std::size_t size = blank_size(text)) text.remove_prefix(size);
  while (!text.empty()) {
    const std::size_t size = text.ends_with(kNoBreakSpace) ? kNoBreakSpace.size() : 1;
    if (blank_size(text.substr(text.size() - size)) == 0) break;
    text.remove_suffix(size);
  }
  return text;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_run(std::string_view& text, std::string_view characters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(run.size());
  return run;
}

int small_number(std::string_view digits) {
  int number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

}  // namespace latcrypt
