#pragma once

#include <cstdint>
#include <span>

#include "backend/algebra.hpp"
#include "ipfe/params.hpp"

namespace latcrypt::ipfe {

/// An encryptor is a public key on a back end.
class Encryptor {
 public:
  /// Throws Cause::damaged unless `packed_key` is valid.
  Encryptor(Backend& backend, const Params& params, const Seed& public_seed, ByteView packed_key);

  /// Writes a packed ciphertext of 1 to n rows, row t in coefficient t. `columns` has entry 0 of every row,
  /// then entry 1 of every row, and so on, all within the bound. `seed` must be fresh.
  void encrypt(ByteSpan out, std::span<const std::int64_t> columns, const Seed& seed) const;

 private:
  Params params_;
  Algebra algebra_;
  Residues scale_;
  Ntt a_;
  Ntt pk_;
};

}  // namespace latcrypt::ipfe
