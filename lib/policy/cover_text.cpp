#include <algorithm>
#include <utility>

#include "policy/cover.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

using Pattern = std::span<const std::uint8_t>;

// Past so many free bits, a list of values would not fit a line.
constexpr std::ptrdiff_t kMostListedBits = 4;

// Returns the pattern's code with its free bits taken from `fill`, the lowest last.
std::uint64_t code_of(Pattern pattern, std::uint64_t fill) {
  std::uint64_t code = 0;
  for (std::size_t weight = 0; weight < pattern.size(); ++weight) {
    const std::uint8_t wanted = pattern[pattern.size() - 1 - weight];
    code |= (wanted == kFree ? std::exchange(fill, fill >> 1U) & 1U : wanted) << weight;
  }
  return code;
}

std::string describe_values(const Attribute& attribute, Pattern pattern) {
  const std::uint64_t last = attribute.last_value();
  // A free bit that would take even the lowest code past the last is never set.
  std::ptrdiff_t free = std::ranges::count(pattern, kFree);
  while (free > 0 && code_of(pattern, std::uint64_t{1} << (free - 1)) > last) --free;

  const auto text = [&](std::uint64_t code) { return attribute.text_of(std::min(code, last)); };
  const std::uint64_t lowest = code_of(pattern, 0);
  if (free == 0) return attribute.name + " = " + text(lowest);
  if (attribute.scale && std::ranges::count(pattern.last(static_cast<std::size_t>(free)), kFree) == free) {
    return attribute.name + " between " + text(lowest) + " and " + text(lowest | UINT64_MAX >> (64 - free));
  }
  if (free > kMostListedBits) {
    std::string bits;
    for (const std::uint8_t wanted : pattern) bits += "01*"[wanted];
    return attribute.name + " has the code " + bits;
  }
  std::vector<std::string> values;
  for (std::uint64_t fill = 0; fill >> free == 0 && code_of(pattern, fill) <= last; ++fill) {
    values.push_back(text(code_of(pattern, fill)));
  }
  return attribute.name + " in (" + join(values, ", ") + ")";
}

std::string describe_codes(const Attribute& attribute, Pattern pattern) {
  std::string missing = attribute.name + " is missing";
  if (attribute.optional && attribute.is_missing(code_of(pattern, 0))) return missing;
  bool admits_missing = attribute.optional;
  for (std::size_t weight = 0; weight < pattern.size(); ++weight)
    admits_missing &= pattern[pattern.size() - 1 - weight] != (~attribute.top() >> weight & 1U);
  const std::string values = describe_values(attribute, pattern);
  return admits_missing ? "(" + values + " or " + missing + ")" : values;
}

void describe_flags(const Attribute& attribute, Pattern pattern, std::vector<std::string>& parts) {
  for (std::size_t index = 0; index < pattern.size(); ++index) {
    if (pattern[index] == kFree) continue;
    parts.push_back((pattern[index] == 0 ? "not " : "") + attribute.name);
    if (attribute.type == Type::set) parts.back() += " has " + attribute.text_of(index);
  }
}

}  // namespace

std::string describe(const Schema& schema, const Clause& clause) {
  std::vector<std::string> parts;
  Pattern rest(clause);
  for (const Attribute& attribute : schema.attributes()) {
    const Pattern pattern = std::exchange(rest, rest.subspan(attribute.bits())).first(attribute.bits());
    if (attribute.type == Type::set || (attribute.type == Type::boolean && !attribute.optional)) {
      describe_flags(attribute, pattern, parts);
    } else if (std::ranges::count(pattern, kFree) != std::ssize(pattern)) {
      parts.push_back(describe_codes(attribute, pattern));
    }
  }
  return parts.empty() ? "anyone" : join(parts, " and ");
}

}  // namespace latcrypt::policy
