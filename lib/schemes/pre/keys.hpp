#pragma once

#include "pre/params.hpp"
#include "pre/rows.hpp"

namespace latcrypt::pre {

/// These streams are the randomness of some encryptions of zero. Row i reads each stream at i.
struct RowCoins {
  Stream v;
  Stream e0;
  Stream e1;

  static RowCoins from(const Coins& coins) {
    return {coins.stream("v"), coins.stream("e 0"), coins.stream("e 1")};
  }
  [[nodiscard]] RowCoins at(std::size_t row) const { return {v.at(row), e0.at(row), e1.at(row)}; }
};

/// Returns the stored public key of a secret seed: the seed of a, then b = e - a s. Each party has its own a.
Bytes public_key_of(Backend& backend, const Params& params, const Seed& secret);

/// This is a public key, expanded on one back end. `params` must outlive this and the other keys.
class EncryptionKey {
 public:
  /// `stored` has Params::public_key_bytes. Throws Cause::damaged if it is out of range.
  EncryptionKey(Backend& backend, const Params& params, ByteView stored);

  [[nodiscard]] const Params& params() const { return *params_; }
  [[nodiscard]] const Algebra& algebra() const { return algebra_; }
  [[nodiscard]] const Columns& columns() const { return columns_; }
  [[nodiscard]] NttView a() const { return a_; }
  [[nodiscard]] NttView b() const { return b_; }

  /// Returns encryptions of zero: (b v + e_0, a v + e_1).
  [[nodiscard]] Rows<Form::ntt> zeros(const Noise& noise, const RowCoins& coins, std::size_t count) const;

 private:
  const Params* params_;
  Algebra algebra_;
  Columns columns_;
  Ntt a_;
  Ntt b_;
};

/// This is a secret key, expanded on one back end.
class DecryptionKey {
 public:
  DecryptionKey(Backend& backend, const Params& params, const Seed& secret);

  [[nodiscard]] const Params& params() const { return *params_; }
  [[nodiscard]] Algebra algebra() const { return {s_.backend(), s_.ring()}; }
  [[nodiscard]] NttView s() const { return s_; }

 private:
  const Params* params_;
  Ntt s_;
};

/// This is a re-encryption key, expanded on one back end.
struct SwitchKey {
  EncryptionKey recipient;
  Ntt matrix;  ///< It has rows of k. A file stores `packed(matrix)`, of Params::switch_key_bytes.
};

}  // namespace latcrypt::pre
