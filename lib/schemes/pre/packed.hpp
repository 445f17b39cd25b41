#pragma once

#include "pre/keys.hpp"

// These functions run either scheme on whole batches of stored ciphertexts. They throw Cause::damaged for a
// value that is out of range. No `coins` may serve two different requests.
namespace latcrypt::pre {

/// This is a view of `count` ciphertexts of `length` bits each, in host memory.
struct Packed {
  std::size_t count = 0;
  std::size_t length = 0;
  ByteSpan c0;  ///< Each ciphertext has Params::c0_bytes here.
  ByteSpan c1;  ///< Each ciphertext has Params::c1_bytes here.

  [[nodiscard]] Packed slice(std::size_t first, std::size_t size) const;
};

/// This buffer owns its ciphertexts, in the memory that reaches the back end fastest. It must not outlive the
/// back end.
class PackedBuffer : public Packed {
 public:
  PackedBuffer(Backend& backend, const Params& params, std::size_t ciphertexts, std::size_t bits);

 private:
  Buffer memory_;
};

/// `plaintexts` has out.length / 8 bytes for each ciphertext, lowest bit first.
void encrypt(const Packed& out, const EncryptionKey& key, ByteView plaintexts, const Seed& coins);

/// Returns floor(q/2) m + noise for each ciphertext, in its first in.length coefficients.
Coeffs phase(const DecryptionKey& key, const Packed& in);
void decrypt(ByteSpan plaintexts, const DecryptionKey& key, const Packed& in);

/// Returns SwitchKey::matrix. Of the recipient, it needs only the ordinary public key.
Ntt switch_matrix(const DecryptionKey& delegator, const EncryptionKey& recipient, const Seed& coins);

/// The caller counts the hops. `out` may be `in`.
void reencrypt(const Packed& out, const SwitchKey& key, const Packed& in, const Seed& coins);

/// These combine each Ring-GSW ciphertext of `left` with the one at the same place in `right`.
void add(const Packed& out, Backend& backend, const Params& params, const Packed& left, const Packed& right);
void multiply(const Packed& out, Backend& backend, const Params& params, const Packed& left,
              const Packed& right);

}  // namespace latcrypt::pre
