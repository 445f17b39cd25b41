#pragma once

#include <cstdint>
#include <span>

#include "backend/algebra.hpp"
#include "ipfe/params.hpp"

namespace latcrypt::ipfe {

/// This holds vectors y, one after the other, and the sk_y of each.
struct VectorKeys {
  std::span<const std::int64_t> vectors;
  NttView keys;
};

/// A ciphertext on a back end stays packed but for a slice at a time, so its bytes must outlive it.
class Ciphertext {
 public:
  /// This and the others throw Cause::damaged unless `bytes` are valid.
  Ciphertext(Backend& backend, const Params& params, ByteView bytes, std::size_t rows);

  /// Returns the exact products of the first vector with every row, then those of the second, and so on.
  [[nodiscard]] Secret<std::int64_t> products(const VectorKeys& key) const;
  /// Returns what products() rounds: the sum of y_i ct_i, less ct_0 sk_y. Only the coefficients of rows have
  /// a meaning.
  [[nodiscard]] Coeffs phases(const VectorKeys& key) const;

 private:
  Params params_;
  std::size_t rows_;
  Ntt head_;
  ByteView body_;
};

}  // namespace latcrypt::ipfe
