#include "core/signers.hpp"

#include "core/scheme.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::api {
namespace {

constexpr std::string_view kSigningScheme = "gpv";

}  // namespace

const SecretKey& signing_key(const SecretKey& key) {
  key.state().expect(kSigningScheme, Kind::secret_key);
  return key;
}

// An empty list must not turn the check off, since a caller may have built it from an empty folder.
TrustedSigners::TrustedSigners(std::vector<PublicKey> keys) : keys_(std::move(keys)) {
  if (keys_.empty()) throw Error(Cause::request, "at least one signer's public key is needed");
  for (const PublicKey& key : keys_) key.state().expect(kSigningScheme, Kind::public_key);
}

const PublicKey& TrustedSigners::key_of(const Digest& signer) const {
  for (const PublicKey& key : keys_) {
    if (key.state().label.fingerprint == signer) return key;
  }
  throw DetailedError(Cause::damaged,
                      "it names the key " + to_hex(signer) + " as its signer, which is not " +
                          (keys_.size() == 1 ? "the one" : "among those") + " given",
                      Reason::other_signer);
}

void check_signature(Engine& engine, const PublicKey& signer, std::string_view use, const Digest& statement,
                     ByteView signature) {
  if (!signer.state().verifies(engine, use, statement, signature))
    throw Error(Cause::damaged, "damaged or forged: it is not what its signer signed");
}

void refuse_unsigned() { throw DetailedError(Cause::damaged, "it is not signed", Reason::not_signed); }

void refuse_to_void(const std::string& why) {
  throw DetailedError(Cause::request, "resealing would void its signature, " + why, Reason::signature_voided);
}

void log_signer(const Engine& engine, const Digest& signer, bool checked) {
  engine.log(LogLevel::detail,
             checked ? "it is signed by the key " + to_hex(signer)
                     : "it names the key " + to_hex(signer) + " as its signer; that is not checked");
}

}  // namespace latcrypt::api
