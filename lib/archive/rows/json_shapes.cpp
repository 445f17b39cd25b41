#include "archive/rows/json_shapes.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "policy/column_names.hpp"
#include "policy/json_row.hpp"

namespace latcrypt::archive {
namespace {

constexpr std::size_t kMostShapes = 1024;
constexpr std::size_t kMostShapeBytes = 4096;
/// The parser refuses a number that overflows a double.
constexpr std::size_t kMostNumberBytes = 100;

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

/// Returns the size of the string that starts `text`, with its quotes, or 0 to leave it to the parser.
std::size_t string_size(std::string_view text) {
  bool is_ascii = true;
  for (std::size_t i = 1; i < text.size(); ++i) {
    const auto c = static_cast<unsigned char>(text[i]);
    if (c == '"') return is_ascii || is_utf8(text.substr(0, i)) ? i + 1 : 0;
    if (c < ' ') return 0;
    if (c == '\\' && text.substr(++i, 1).find_first_of(R"("\/bfnrt)") != 0) return 0;
    is_ascii &= c < 0x80;
  }
  return 0;
}

/// Returns the size of the number that starts `text`, without any exponent, or 0 to leave it to the parser.
std::size_t number_size(std::string_view text) {
  const auto end_of_digits = [&](std::size_t at) {
    while (at < text.size() && is_decimal_digit(text[at])) ++at;
    return at;
  };
  const std::size_t first = text.front() == '-' ? 1 : 0;
  std::size_t end = end_of_digits(first);
  if (end == first || (text[first] == '0' && end > first + 1)) return 0;
  if (end < text.size() && text[end] == '.') end = end_of_digits(end + 1);
  const bool has_exponent = end < text.size() && (text[end] == 'e' || text[end] == 'E');
  return text[end - 1] == '.' || has_exponent || end > kMostNumberBytes ? 0 : end;
}

bool starts_with_colon(std::string_view text) {
  const auto* const next = std::ranges::find_if(text, [](char c) { return c != ' ' && c != '\t'; });
  return next != text.end() && *next == ':';
}

}  // namespace

bool JsonShapes::split(std::string_view line) {
  shape_.clear();
  values_.clear();
  for (std::size_t at = 0; at < line.size();) {
    const char c = line[at];
    if (c != '"' && c != '-' && !is_decimal_digit(c)) {
      ++at;
      continue;
    }
    const std::size_t size = c == '"' ? string_size(line.substr(at)) : number_size(line.substr(at));
    if (size == 0 || shape_.size() + at > kMostShapeBytes) return false;
    if (c == '"' && starts_with_colon(line.substr(at + size))) {
      at += size;
      continue;
    }
    shape_.append(line.substr(0, at)).push_back('\0');
    values_.push_back(line.substr(at, size));
    line.remove_prefix(at + size);
    at = 0;
  }
  if (shape_.size() + line.size() > kMostShapeBytes) return false;
  shape_.append(line);
  return true;
}

bool JsonShapes::find_key(std::string_view line, std::string& key) {
  if (!split(line)) return false;
  const auto known = shapes_.find(shape_);
  if (known == shapes_.end()) return false;
  key = known->second.id;
  for (const std::size_t value : known->second.attribute_values) key.append(1, '\0').append(values_[value]);
  return true;
}

void JsonShapes::learn(std::string_view line) {
  if (shapes_.size() == kMostShapes || !split(line)) return;
  Shape shape{std::to_string(shapes_.size()), {}};
  std::size_t value = 0;
  for (const policy::Member& member : policy::read_members_of(line)) {
    const bool is_attribute = policy::find_column_name(schema_.names(), member.name).has_value();
    for (; value < values_.size() && values_[value].end() <= member.written_value.end(); ++value) {
      if (is_attribute) shape.attribute_values.push_back(value);
    }
  }
  shapes_.emplace(shape_, std::move(shape));
}

}  // namespace latcrypt::archive
