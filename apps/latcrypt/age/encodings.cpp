#include "age/encodings.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

namespace latcrypt::cli::age {
namespace {

constexpr std::string_view kBech32Digits = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
constexpr std::size_t kChecksumDigits = 6;

/// Cuts bytes into digits of `width` bits, and fills the last one with zeros.
SecretBytes digits_of(ByteView bytes, unsigned width) {
  SecretBytes digits;
  digits.reserve(bytes.size() * 8 / width + 1);
  const unsigned mask = (1U << width) - 1;
  unsigned window = 0;
  unsigned held = 0;
  for (const std::uint8_t byte : bytes) {
    window = window << 8 | byte;
    for (held += 8; held >= width; held -= width)
      digits.push_back(static_cast<std::uint8_t>(window >> (held - width) & mask));
  }
  if (held != 0) digits.push_back(static_cast<std::uint8_t>(window << (width - held) & mask));
  return digits;
}

std::optional<SecretBytes> bytes_in(ByteView digits, unsigned width) {
  SecretBytes bytes;
  bytes.reserve(digits.size() * width / 8);
  unsigned window = 0;
  unsigned held = 0;
  for (const std::uint8_t digit : digits) {
    window = window << width | digit;
    held += width;
    if (held < 8) continue;
    held -= 8;
    bytes.push_back(static_cast<std::uint8_t>(window >> held));
  }
  if (held >= width || (window & ((1U << held) - 1)) != 0) return std::nullopt;
  return bytes;
}

/// Returns the remainder under Bech32's generator, which is 1 for a string whose checksum is right.
std::uint32_t remainder_of(std::string_view prefix, ByteView digits) {
  constexpr std::array<std::uint32_t, 5> kGenerator{0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd,
                                                    0x2a1462b3};
  std::uint32_t remainder = 1;
  const auto take = [&](unsigned digit) {
    const std::uint32_t top = remainder >> 25;
    remainder = (remainder & 0x1ffffff) << 5 ^ digit;
    for (std::size_t bit = 0; bit < kGenerator.size(); ++bit) remainder ^= (top >> bit & 1) * kGenerator[bit];
  };
  for (const unsigned letter : bytes_of(prefix)) take(letter >> 5);
  take(0);
  for (const unsigned letter : bytes_of(prefix)) take(letter & 31);
  for (const unsigned digit : digits) take(digit);
  return remainder;
}

/// A stretch of base64's alphabet: `count` characters from `letter` on stand for the values from `value` on.
struct Stretch {
  int letter;
  int value;
  int count;
};
constexpr std::array<Stretch, 5> kBase64{
    {{'A', 0, 26}, {'a', 26, 26}, {'0', 52, 10}, {'+', 62, 1}, {'/', 63, 1}}};

/// Returns all ones if `first <= x < first + count`, and else 0.
constexpr int within(int x, int first, int count) { return ((first - 1 - x) & (x - first - count)) >> 31; }

}  // namespace

std::string to_bech32(std::string_view prefix, ByteView bytes) {
  SecretBytes digits = digits_of(bytes, 5);
  digits.resize(digits.size() + kChecksumDigits);
  const std::uint32_t checksum = remainder_of(prefix, digits) ^ 1;
  for (std::size_t i = 0; i < kChecksumDigits; ++i)
    digits[digits.size() - 1 - i] = static_cast<std::uint8_t>(checksum >> 5 * i & 31);
  std::string text = std::string(prefix) + '1';
  for (const std::uint8_t digit : digits) text += kBech32Digits[digit];
  return text;
}

std::optional<Bytes> from_bech32(std::string_view prefix, std::string_view text) {
  std::string lower(text);
  if (std::ranges::none_of(text, [](char c) { return c >= 'a' && c <= 'z'; })) {
    for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  if (!lower.starts_with(std::string(prefix) + '1')) return std::nullopt;
  Bytes digits;
  for (const char letter : lower.substr(prefix.size() + 1)) {
    const std::size_t digit = kBech32Digits.find(letter);
    if (digit == std::string_view::npos) return std::nullopt;
    digits.push_back(static_cast<std::uint8_t>(digit));
  }
  if (digits.size() < kChecksumDigits || remainder_of(prefix, digits) != 1) return std::nullopt;
  const auto bytes = bytes_in(ByteView(digits).first(digits.size() - kChecksumDigits), 5);
  if (!bytes) return std::nullopt;
  return Bytes(bytes->begin(), bytes->end());
}

SecretBytes to_base64(ByteView bytes) {
  SecretBytes digits = digits_of(bytes, 6);
  for (std::uint8_t& digit : digits) {
    int letter = 0;
    for (const Stretch& run : kBase64)
      letter |= within(digit, run.value, run.count) & (digit - run.value + run.letter);
    digit = static_cast<std::uint8_t>(letter);
  }
  return digits;
}

std::optional<SecretBytes> from_base64(ByteView digits) {
  SecretBytes values(digits.begin(), digits.end());
  int all_known = -1;
  for (std::uint8_t& digit : values) {
    int value = 0;
    int known = 0;
    for (const Stretch& run : kBase64) {
      const int is_here = within(digit, run.letter, run.count);
      value |= is_here & (digit - run.letter + run.value);
      known |= is_here;
    }
    all_known &= known;
    digit = static_cast<std::uint8_t>(value);
  }
  return all_known != 0 ? bytes_in(values, 6) : std::nullopt;
}

}  // namespace latcrypt::cli::age
