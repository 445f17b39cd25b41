#pragma once

#include "bgg_math/keys.hpp"

namespace latcrypt::bgg {

/// The parts of the one ciphertext that a seed and some wire values determine, made on demand.
/// Boneh et al., "Fully Key-Homomorphic Encryption, Arithmetic Circuit ABE and Compact Garbled Circuits".
class Encryptor {
 public:
  /// `key` and `values` must outlive it.
  Encryptor(const AuthorityRows& key, const Digest& authority, const policy::WireValues& values,
            const Seed& seed);

  [[nodiscard]] NttView s() const { return s_; }

  /// C_A = A s + e_A in transform form, then the first coefficients of c_1 = beta s + e_1 + floor(q/2) seed.
  [[nodiscard]] Buffer head() const;

  /// C_i = (omega^(x_i) G + B_i) s + e_i for some adjacent wires, as rounded coefficients.
  void pack_wires(ByteSpan out, std::size_t first, std::size_t count) const;
  [[nodiscard]] Buffer wires(std::size_t first, std::size_t count) const;

 private:
  const AuthorityRows& key_;
  const policy::WireValues& values_;
  Seed seed_;
  Coins coins_;
  Ntt s_;
};

}  // namespace latcrypt::bgg
