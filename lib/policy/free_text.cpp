#include "policy/free_text.hpp"

#include <map>
#include <utility>

#include <fmt/core.h>
#include "policy/diagram.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

void require_of_texts(bool holds, const char* fault) {
  if (!holds) throw Error(Cause::damaged, std::string("the text attributes are damaged: ") + fault);
}

}  // namespace

std::string fold(std::string_view text) { return ascii_lower(to_nfc(trim(text))); }

std::string read_text(std::string_view text, bool is_tag) {
  text = trim(text);
  if (!is_printable(text)) refuse(shown(text) + " holds a control character, or is not UTF-8");
  // NFC leaves a text at least a quarter of its bytes, and takes quadratic time on a run of accents.
  std::string normal = text.size() <= 4 * kMaxTextBytes ? to_nfc(text) : std::string(text);
  if (normal.size() > kMaxTextBytes)
    refuse(fmt::format("{} is over the limit of {} bytes for a text", shown(text), kMaxTextBytes));
  if (is_tag && normal.find(';') != std::string::npos)
    refuse("the tag " + shown(text) + " cannot hold ';', which separates tags");
  return normal;
}

void sort_texts(std::vector<std::string>& texts) {
  if (texts.size() < 2) return;
  std::map<std::string, std::string> sorted;
  for (const std::string& text : texts) sorted.emplace(fold(text), text);
  texts.clear();
  for (auto& [folded, text] : sorted) texts.push_back(std::move(text));
}

void check_texts(std::span<const Text> texts) {
  require_of_texts(texts.size() <= kMaxTexts, "there are too many");
  Text last;
  std::size_t run = 0;
  for (const auto& [attribute, text] : texts) {
    require_of_texts(attribute < kMaxAttributeBits + kMaxTextAttributes, "one belongs to no attribute");
    require_of_texts(!text.empty() && text.size() <= kMaxTextBytes, "one is empty or too long");
    require_of_texts(is_printable(text) && trim(text) == text && to_nfc(text) == text,
                     "one is not in canonical form");
    Text folded{attribute, fold(text)};
    require_of_texts(last < folded, "they are out of order");
    run = attribute == last.attribute ? run + 1 : 1;
    require_of_texts(run <= kMaxTags, "an attribute has too many");
    last = std::move(folded);
  }
}

}  // namespace latcrypt::policy
