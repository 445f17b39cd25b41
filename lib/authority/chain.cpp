#include "authority/chain.hpp"

#include "base/hash.hpp"
#include "core/scheme.hpp"

namespace latcrypt::authority {
namespace {

constexpr std::string_view kMacStart = R"(,"mac":")";
constexpr std::string_view kMacEnd = R"("})";
constexpr std::size_t kMacDigits = 64;
constexpr std::size_t kTrailerSize = kMacStart.size() + kMacDigits + kMacEnd.size();

}  // namespace

// An extension changes neither the authority nor the secret, so the ledger outlives it.
Chain::Chain(const SecretKey& master)
    : key_(Transcript("latcrypt ledger key")
               .add(master.state().label.authority.value())
               .add(master.state().secret)
               .seed()),
      last_(kMacDigits, '0') {}

std::string Chain::seal(std::string_view object) {
  object.remove_suffix(1);
  last_ = mac_of(object);
  return std::string(object).append(kMacStart).append(last_).append(kMacEnd).append("\n");
}

bool Chain::accept(std::string_view line) {
  if (!is_finished(line)) return false;
  const std::size_t body = line.size() - kTrailerSize;
  std::string mac = mac_of(line.substr(0, body));
  if (!same_bytes(bytes_of(mac), bytes_of(line.substr(body + kMacStart.size(), kMacDigits)))) return false;
  last_ = std::move(mac);
  return true;
}

bool Chain::is_finished(std::string_view line) {
  return line.size() > kTrailerSize && line.ends_with(kMacEnd) &&
         line.substr(line.size() - kTrailerSize).starts_with(kMacStart);
}

std::string Chain::mac_of(std::string_view body) const {
  const std::string message = last_ + std::string(body);
  return to_hex(hmac(key_.bytes, bytes_of(message)).bytes);
}

}  // namespace latcrypt::authority
