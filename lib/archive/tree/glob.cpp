#include "archive/tree/glob.hpp"

#include <optional>
#include <utility>

namespace latcrypt::api::tree {
namespace {

/// A byte that is not UTF-8 counts as a character.
std::string_view take_character(std::string_view& text) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  std::size_t size = 1;
  while (byte(0) >= 0xC0 && size < text.size() && (byte(size) & 0xC0U) == 0x80) ++size;
  const std::string_view character = text.substr(0, size);
  text.remove_prefix(size);
  return character;
}

// UTF-8 sorts as its code points do, so a range compares bytes.
bool in_class(std::string_view members, std::string_view character) {
  while (!members.empty()) {
    const std::string_view first = take_character(members);
    std::string_view last = first;
    if (members.size() > 1 && members.front() == '-') {
      members.remove_prefix(1);
      last = take_character(members);
    }
    if (first <= character && character <= last) return true;
  }
  return false;
}

/// Takes one element, other than a star, off the pattern, and says whether it admits the character.
bool take_element(std::string_view& pattern, std::string_view character) {
  const std::string_view element = take_character(pattern);
  if (element == "?") return true;
  if (element != "[") return element == character;
  const bool negated = pattern.starts_with('!') || pattern.starts_with('^');
  const std::size_t start = negated ? 1 : 0;
  const std::size_t end = pattern.find(']', start + 1);
  if (end == std::string_view::npos) return element == character;
  const bool found = in_class(pattern.substr(start, end - start), character);
  pattern.remove_prefix(end + 1);
  return found != negated;
}

}  // namespace

// Only the last star is ever tried again, which bounds the work by the product of the two lengths.
bool glob_matches(std::string_view pattern, std::string_view name) {
  std::optional<std::pair<std::string_view, std::string_view>> after_star;
  while (!name.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      after_star.emplace(pattern, name);
    } else if (pattern.empty() || !take_element(pattern, take_character(name))) {
      if (!after_star) return false;
      take_character(after_star->second);
      pattern = after_star->first;
      name = after_star->second;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace latcrypt::api::tree
