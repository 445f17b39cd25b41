#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <mutex>
#include "api/ipfe/keys.hpp"
#include "latcrypt/ipfe.hpp"
#include "svm/model.hpp"

namespace latcrypt::api::ipfe {

/// A key carries this much of a model, beside its vectors.
struct Classifier {
  /// A header holds no fraction, so the error times this is a whole number.
  static constexpr double kErrorUnits = 1e12;

  svm::Model outline;
  /// A 1 in a vector stands for this.
  rows::Decimal step;
  double score_error = 0;
};

/// Its secret is the packed sk_y of each vector, and then of a unit vector for each digit of the norm, if its
/// model needs that.
class User final : public SecretKeyState {
 public:
  /// Takes the products of every vector, unit vectors last, with so many rows.
  using OnBlock = std::function<void(std::span<const std::int64_t> products, std::size_t rows, ThreadPool&)>;

  static std::size_t max_vectors(const Params& params);

  /// `vectors` lie one after the other, each as long as a row.
  User(Authority authority, std::vector<std::int64_t> vectors, std::optional<Classifier> classifier);
  static std::shared_ptr<User> read(Authority authority, file::Reader& reader);

  void write(file::Writer& writer) const override;
  void describe(file::Value& report) const override;
  [[nodiscard]] std::size_t secret_size() const override { return params().lattice.key_bytes(keys()); }
  void expect_decrypting() const override;
  void decrypt(Engine& engine, const Label& ciphertext, file::Reader& reader, Sink& out,
               const DecryptFields& options) const override;

  /// Throws Cause::request if the key has no model.
  [[nodiscard]] const Classifier& classifier() const;
  void classify(Engine& engine, const Classifier& classifier, file::Reader& reader, Sink& out,
                bool scores) const;

  [[nodiscard]] const Params& params() const { return authority_.params; }
  [[nodiscard]] math::Disclosure disclosure() const;
  /// Returns the vectors that the secret serves, as long as the scheme's.
  [[nodiscard]] std::vector<std::int64_t> lattice_vectors() const;

 private:
  struct Receiver {
    std::vector<std::int64_t> vectors;
    Ntt keys;
  };

  /// The first call computes it, in time that is cubic in the length. Decryption does not need it.
  [[nodiscard]] std::size_t rank() const;
  [[nodiscard]] std::size_t count() const { return vectors_.size() / params().layout.columns.length; }
  [[nodiscard]] bool needs_norm() const {
    return classifier_ && classifier_->outline.kernel == svm::Kernel::rbf;
  }
  [[nodiscard]] std::size_t keys() const {
    return count() + (needs_norm() ? params().layout.norm_digits() : 0);
  }
  void open_blocks(Engine& engine, file::Reader& reader, const OnBlock& on_block) const;

  Authority authority_;
  std::vector<std::int64_t> vectors_;
  mutable std::once_flag rank_once_;
  mutable std::size_t rank_ = 0;
  std::optional<Classifier> classifier_;
  Expanded<Receiver> expanded_;
};

}  // namespace latcrypt::api::ipfe
