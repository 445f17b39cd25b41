#pragma once

#include <optional>

#include "bgg_math/plan.hpp"
#include "lattice/dual_regev.hpp"

namespace latcrypt::bgg {

using lattice::dual_regev::Decapsulated;

struct Decrypted : Decapsulated {
  /// For an evaluated ciphertext: the SHA-256 of all the wires that the seed gives. It is as secret as the
  /// seed.
  Digest body_hash{};
};

/// Recovers seeds with one key. One thread at a time may use it, and both keys must outlive it.
///
/// It does not ask whether the policy holds. The caller does that first, from the public wire values; where
/// it does not hold, the result is noise and is not valid. Both calls throw Cause::damaged for a part that is
/// out of range.
class Decryptor {
 public:
  Decryptor(const AuthorityRows& public_key, const Digest& authority, const PolicyKey& key);

  /// For batches: from the second ciphertext on, keeps a plan and its edges within so many bytes. The plan is
  /// always made here, from the key's diagram: one from outside would be an oracle on the key.
  void cache_plan(std::size_t limit_bytes) { cache_bytes_ = limit_bytes; }

  /// Takes either form. Encrypts again and compares exactly: every wire, or the C_f that it recomputes.
  Decrypted decrypt(const Ciphertext& ciphertext);

  /// The light receiver, for evaluated ciphertexts only. It skips the policy's work, checks C_A and c_1
  /// exactly, and checks only that C_f is near B_f^T s. That protects the key; the message is as safe as the
  /// proxy is honest.
  [[nodiscard]] Decapsulated decrypt_trusting_proxy(const Ciphertext& evaluated) const;

  /// c_1 - alpha (C_A, C_f): the encoded seed plus noise, where the policy holds.
  [[nodiscard]] Coeffs phase(const Ciphertext& ciphertext, NttView c_f) const;

 private:
  Decapsulated decrypt_whole(const Ciphertext& ciphertext);
  Decrypted decrypt_evaluated(const Ciphertext& ciphertext);
  [[nodiscard]] Seed recover(const Ciphertext& ciphertext, NttView c_f) const;
  Ntt evaluate(const policy::WireValues& values, const WireSource& source);

  const AuthorityRows* public_key_;
  Digest authority_;
  const PolicyKey* key_;
  std::size_t cache_bytes_ = 0;
  bool used_ = false;
  std::optional<PlannedDiagram> plan_;
};

}  // namespace latcrypt::bgg
