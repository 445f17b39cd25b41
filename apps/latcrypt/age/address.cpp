#include "age/address.hpp"

#include <utility>

#include "age/encodings.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::cli::age {
namespace {

constexpr std::uint32_t kAddressVersion = 1;
constexpr std::size_t kAuthorityBytes = 32;
constexpr std::string_view kHexDigits = "0123456789abcdef";

class AddressWriter {
 public:
  explicit AddressWriter(const KeyPlace& key) {
    number(kAddressVersion, 1);
    for (std::size_t i = 0; i < kAuthorityBytes; ++i)
      number(std::stoul(key.authority.substr(2 * i, 2), nullptr, 16), 1);
    text(key.path);
  }

  void number(std::size_t value, std::size_t width) {
    for (std::size_t i = 0; i < width; ++i) bytes_.push_back(static_cast<std::uint8_t>(value >> 8 * i));
  }
  /// A text whose length overflows its field is refused by finish().
  void text(std::string_view value) {
    number(value.size(), 2);
    bytes_.insert(bytes_.end(), value.begin(), value.end());
  }

  [[nodiscard]] std::string finish(std::string_view prefix) const {
    std::string address = to_bech32(prefix, bytes_);
    if (address.size() <= kLongestAddress) return address;
    throw Error(Cause::request, "the string for age would have " + std::to_string(address.size()) +
                                    " characters, and age takes " + std::to_string(kLongestAddress) +
                                    "; shorten the key's path, or what the file is for");
  }

 private:
  Bytes bytes_;
};

class AddressReader {
 public:
  AddressReader(std::string_view prefix, std::string_view text, std::string noun) : noun_(std::move(noun)) {
    std::optional<Bytes> bytes = text.size() > kLongestAddress ? std::nullopt : from_bech32(prefix, text);
    expect(bytes.has_value());
    bytes_ = std::move(*bytes);
    if (number(1) != kAddressVersion)
      throw Error(Cause::request, "this " + noun_ + " needs a newer latcrypt");
  }

  KeyPlace key() {
    KeyPlace key;
    for (const std::uint8_t byte : take(kAuthorityBytes))
      key.authority += {kHexDigits[byte >> 4], kHexDigits[byte & 15]};
    key.path = text();
    expect(key.path.starts_with('/') && key.path.find('\0') == std::string::npos);
    return key;
  }
  std::uint32_t number(std::size_t width) {
    const ByteView bytes = take(width);
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < width; ++i) value |= std::uint32_t{bytes[i]} << 8 * i;
    return value;
  }
  std::string text() { return std::string(text_of(take(number(2)))); }

  [[nodiscard]] bool at_end() const { return position_ == bytes_.size(); }
  void expect(bool is_sound) const {
    if (!is_sound) throw Error(Cause::request, "this is no " + noun_ + " that 'latcrypt age' has printed");
  }

 private:
  ByteView take(std::size_t count) {
    expect(count <= bytes_.size() - position_);
    return ByteView(bytes_).subspan(std::exchange(position_, position_ + count), count);
  }

  std::string noun_;
  Bytes bytes_;
  std::size_t position_ = 0;
};

}  // namespace

std::string recipient_text(const Recipient& recipient) {
  AddressWriter out(recipient.key);
  out.number(recipient.revision, 4);
  out.number(recipient.allows_classic ? 1 : 0, 1);
  out.number(recipient.terms.size(), 2);
  for (const std::string& term : recipient.terms) out.text(term);
  return out.finish(kRecipientPrefix);
}

Recipient parse_recipient(std::string_view text) {
  AddressReader in(kRecipientPrefix, text, "recipient");
  Recipient recipient{.key = in.key()};
  recipient.revision = in.number(4);
  const std::uint32_t flags = in.number(1);
  in.expect(flags <= 1);
  recipient.allows_classic = flags == 1;
  for (std::uint32_t left = in.number(2); left != 0; --left) recipient.terms.push_back(in.text());
  in.expect(in.at_end());
  return recipient;
}

std::string identity_text(const KeyPlace& key) {
  std::string text = AddressWriter(key).finish(kIdentityPrefix);
  for (char& c : text) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return text;
}

KeyPlace parse_identity(std::string_view text) {
  AddressReader in(kIdentityPrefix, text, "identity");
  KeyPlace key = in.key();
  in.expect(in.at_end());
  return key;
}

}  // namespace latcrypt::cli::age
