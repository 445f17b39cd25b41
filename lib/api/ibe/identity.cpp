#include "api/ibe/identity.hpp"

#include <array>
#include <cstdio>
#include <set>

#include "base/byte_order_mark.hpp"
#include "base/text.hpp"
#include "core/trapdoor_keys.hpp"
#include "ibe/ibe.hpp"

namespace latcrypt::api::ibe {
namespace {

constexpr std::size_t kMaxRecipients = 4096;
constexpr std::string_view kSection = "identities";

[[noreturn]] void bad_identities() { throw Error(Cause::damaged, "damaged: an identity is not valid"); }

}  // namespace

std::string normal_identity(std::string_view typed) {
  take_prefix(typed, kByteOrderMark);
  typed = trim(typed);
  if (typed.empty()) refuse("an identity cannot be empty");
  if (!is_printable(typed)) {
    refuse("the identity " + shown(typed) + " holds a control character, or is not UTF-8");
  }
  // An invisible character would make another identity that looks the same. An unassigned one may normalise
  // differently in a later Unicode.
  if (const char32_t hidden = first_hidden(typed)) {
    std::array<char, 16> code{};
    std::snprintf(code.data(), code.size(), "U+%04X", static_cast<unsigned>(hidden));
    refuse("the identity " + shown(typed) + " holds the invisible or unassigned character " + code.data());
  }
  // NFC keeps at least a quarter of the bytes, and takes quadratic time on a run of accents. It is applied
  // again because some accents compose with a lower-case letter only.
  if (typed.size() <= 4 * kMaxIdentityBytes) {
    std::string identity = to_nfc(ascii_lower(to_nfc(typed)));
    if (identity.size() <= kMaxIdentityBytes) return identity;
  }
  refuse("the identity " + shown(typed) + " is over 1,024 bytes long");
}

std::string stored_identity(ByteView bytes) {
  if (bytes.empty() || bytes.size() > kMaxIdentityBytes || !is_printable(text_of(bytes))) bad_identities();
  return std::string(text_of(bytes));
}

Recipients Recipients::of(const std::vector<std::string>& typed) {
  Recipients recipients;
  std::set<std::string> seen;
  for (const std::string& each : typed) {
    const auto [identity, is_new] = seen.insert(normal_identity(each));
    if (is_new) recipients.identities.push_back(*identity);
    if (seen.size() > kMaxRecipients) {
      refuse("a file takes at most 4,096 identities, at 63 kB each; give a group one identity, or use cpabe");
    }
  }
  if (seen.empty()) refuse("a file needs at least one identity");
  return recipients;
}

Recipients Recipients::read(file::Reader& reader) {
  const Bytes lines = read_up_to(reader, kSection, kMaxRecipients * (kMaxIdentityBytes + 1));
  Recipients recipients;
  std::string_view rest = text_of(lines);
  do {
    const std::size_t end = rest.find('\n');
    if (end == std::string_view::npos || recipients.identities.size() == kMaxRecipients) bad_identities();
    recipients.identities.push_back(stored_identity(bytes_of(rest.substr(0, end))));
    rest.remove_prefix(end + 1);
  } while (!rest.empty());
  return recipients;
}

Readers Recipients::readers() const {
  const std::string lines = join(identities, "\n") + "\n";
  const std::size_t each = latcrypt::ibe::slot_bytes(lattice::dual_regev::standard_gadget());
  return {kSection,
          {lines.begin(), lines.end()},
          std::vector(identities.size(), each),
          ForIdentities{identities}};
}

}  // namespace latcrypt::api::ibe
