#pragma once

#include "pre/keys.hpp"

// Both schemes on whole batches of stored ciphertexts. Where a value is out of range, these throw
// Cause::damaged. All `coins` must be fresh.
namespace latcrypt::pre {

/// `count` ciphertexts of `length` bits each, in host memory that it does not own.
struct Packed {
  std::size_t count = 0;
  std::size_t length = 0;
  ByteSpan c0;  ///< Params::c0_bytes for each
  ByteSpan c1;  ///< Params::c1_bytes for each

  [[nodiscard]] Packed slice(std::size_t first, std::size_t size) const;
};

/// Room for them, in the memory that reaches the back end fastest. It must not outlive the back end.
class PackedBuffer : public Packed {
 public:
  PackedBuffer(Backend& backend, const Params& params, std::size_t ciphertexts, std::size_t bits);

 private:
  Buffer memory_;
};

/// `plaintexts` has out.length / 8 bytes for each ciphertext, lowest bit first.
void encrypt(const Packed& out, const EncryptionKey& key, ByteView plaintexts, const Seed& coins);

/// floor(q/2) m + noise for each ciphertext, in its first in.length coefficients.
Coeffs phase(const DecryptionKey& key, const Packed& in);
void decrypt(ByteSpan plaintexts, const DecryptionKey& key, const Packed& in);

/// SwitchKey::matrix. It takes only the recipient's ordinary public key.
Ntt switch_matrix(const DecryptionKey& delegator, const EncryptionKey& recipient, const Seed& coins);

/// The caller counts the hops. `out` may be `in`.
void reencrypt(const Packed& out, const SwitchKey& key, const Packed& in, const Seed& coins);

/// For Ring-GSW: each ciphertext of `left` with the one at the same place in `right`.
void add(const Packed& out, Backend& backend, const Params& params, const Packed& left, const Packed& right);
void multiply(const Packed& out, Backend& backend, const Params& params, const Packed& left,
              const Packed& right);

}  // namespace latcrypt::pre
