#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.hpp"
#include "core/engine.hpp"
#include "latcrypt/keys.hpp"

// Signed files and signed tables share these. formats/spec/signed.md specifies both.
namespace latcrypt::api {

/// A signature inside a file is a GPV vector and its salt, with no header.
inline constexpr std::size_t kSignatureBytes = 11296;

// Each use of a signing key has a hash label of its own, so that no signature can pass for another use.
inline constexpr std::string_view kSignedPayload = "latcrypt gpv payload";
inline constexpr std::string_view kSignedIndex = "latcrypt gpv index";

/// Returns the key. Throws Cause::request unless it can sign.
const SecretKey& signing_key(const SecretKey& key);

/// The keys of which one must have signed a file. With none, signatures are not checked.
class TrustedSigners {
 public:
  TrustedSigners() = default;
  /// Throws Cause::request if there is no key, or one is no signer's public key.
  explicit TrustedSigners(std::vector<PublicKey> keys);

  [[nodiscard]] bool empty() const { return keys_.empty(); }
  /// Returns the key of the signer that a file names. Throws Reason::other_signer if it is not trusted.
  [[nodiscard]] const PublicKey& key_of(const Digest& signer) const;

 private:
  std::vector<PublicKey> keys_;
};

/// Throws Cause::damaged unless the signature is good.
void check_signature(Engine& engine, const PublicKey& signer, std::string_view use, const Digest& statement,
                     ByteView signature);

/// Throws Reason::not_signed.
[[noreturn]] void refuse_unsigned();
/// Throws Reason::signature_voided.
[[noreturn]] void refuse_to_void(const std::string& why);

/// Logs who a file says has signed it, and whether that has been checked.
void log_signer(const Engine& engine, const Digest& signer, bool checked);

}  // namespace latcrypt::api
