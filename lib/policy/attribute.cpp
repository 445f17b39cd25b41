#include "policy/attribute.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

constexpr std::array<std::string_view, 7> kTypeNames{"bool", "enum", "set", "number", "date", "text", "tags"};
/// Each word for false is followed by its word for true.
constexpr std::array<std::string_view, 12> kBoolWords{"false", "true", "no", "yes", "0",   "1",
                                                      "f",     "t",    "n",  "y",   "off", "on"};

std::uint64_t bool_code(std::string_view text) {
  const std::optional<bool> value = read_bool(text);
  if (!value) refuse(shown(text) + " is neither true nor false");
  return *value ? 1 : 0;
}

void check_step(const Scale& scale, bool round_down, std::string_view text, const Place& place) {
  const Scale::Range& range = scale.range();
  if (place.below || place.above)
    refuse(shown(text) + " is outside the range " + range.min + " to " + range.max);
  if (!place.exact && !round_down) {
    refuse(shown(text) + " is off the step (" + range.step +
           "), and the schema does not round; the step below is " + scale.value(place.code));
  }
}

}  // namespace

std::string_view name_of(Type type) { return kTypeNames[static_cast<std::size_t>(type)]; }

std::optional<bool> read_bool(std::string_view text) {
  const auto* found = std::ranges::find(kBoolWords, ascii_lower(std::string(text)));
  if (found == kBoolWords.end()) return std::nullopt;
  return (found - kBoolWords.begin()) % 2 == 1;
}

std::uint64_t Attribute::top() const { return last_value() + (optional ? 1 : 0); }

std::uint64_t Attribute::last_value() const {
  if (scale) return scale->range().top;
  if (is_text()) return 0;
  return type == Type::boolean ? 1 : capacity - 1;
}

std::size_t Attribute::bits() const {
  if (is_text()) return 0;
  return type == Type::set ? capacity : static_cast<std::size_t>(std::bit_width(top() | 1));
}

BitPosition Attribute::position(std::size_t index) const {
  const std::size_t at = offset + index;
  return {at / kWireBits, static_cast<unsigned>(kWireBits - 1 - at % kWireBits)};
}

Place Attribute::locate(std::string_view text) const {
  if (scale) return about(name, [&] { return scale->locate(text); });
  const std::optional<std::uint64_t> code =
      type == Type::boolean ? about(name, [&] { return bool_code(text); }) : values.find(text);
  if (code) return {.code = *code, .exact = true, .text = text_of(*code)};
  if (!is_printable(text))
    refuse_attribute(name, name + ": " + shown(text) + " holds a control character, or is not UTF-8");
  refuse_attribute(name, name + " has no value " + shown(text) + values.suggestion(text));
}

Place Attribute::read(std::string_view text) const {
  Place place = locate(text);
  if (scale) about(name, [&] { check_step(*scale, round_down, text, place); });
  return place;
}

std::string Attribute::text_of(std::uint64_t code) const {
  if (scale) return scale->value(code);
  if (type == Type::boolean) return std::string(kBoolWords[code]);
  return code < values.list().size() ? values.list()[code] : "#" + std::to_string(code);
}

std::vector<std::string> Attribute::texts_of(const AttributeValue& value) const {
  std::vector<std::string> texts = value.texts;
  for (const std::uint64_t code : value.codes) {
    if (!is_missing(code)) texts.push_back(text_of(code));
  }
  return texts;
}

void Attribute::store(const Codes& codes, std::span<std::uint8_t> wires) const {
  const auto raise = [&](std::size_t index) {
    const BitPosition at = position(index);
    wires[at.wire] |= static_cast<std::uint8_t>(1U << at.bit);
  };
  if (type == Type::set) {
    std::ranges::for_each(codes, raise);
    return;
  }
  const std::size_t width = bits();
  for (std::size_t index = 0; index < width; ++index) {
    if ((codes.front() >> (width - 1 - index) & 1) != 0) raise(index);
  }
}

Codes Attribute::load(std::span<const std::uint8_t> wires) const {
  Codes members;
  std::uint64_t code = 0;
  for (std::size_t index = 0; index < bits(); ++index) {
    const BitPosition at = position(index);
    const unsigned bit = wires[at.wire] >> at.bit & 1U;
    if (bit != 0) members.push_back(index);
    code = code << 1 | bit;
  }
  return type == Type::set ? members : Codes{std::min(code, top())};
}

}  // namespace latcrypt::policy
