#pragma once

#include <memory>

#include "api/ipfe/params.hpp"
#include "core/scheme.hpp"
#include "ipfe/encryptor.hpp"

namespace latcrypt::api::ipfe {

/// Every key starts with this. It stands in for the public key, which is too large to carry along.
struct Authority {
  Params params;
  Seed public_seed;
  Digest key_hash{};

  /// Throws Cause::damaged unless it has the label's ids.
  static Authority read(const Label& label, file::Reader& reader);
  void write(file::Writer& writer) const;
  [[nodiscard]] Label label(Kind kind) const;
};

class Public final : public PublicKeyState {
 public:
  Public(Authority authority, Bytes packed_key);
  static std::shared_ptr<Public> read(const Label& label, file::Reader& reader);

  void write(file::Writer& writer) const override;
  void describe(file::Value& report) const override;

  [[nodiscard]] const Params& params() const { return authority_.params; }
  /// Returns a packed ciphertext of these columns, with fresh coins.
  [[nodiscard]] Buffer encrypt(const std::shared_ptr<Backend>& backend,
                               std::span<const std::int64_t> columns) const;

 private:
  Authority authority_;
  Bytes packed_key_;
  Expanded<math::Encryptor> expanded_;
};

/// Its secret is the master seed.
class Master final : public SecretKeyState {
 public:
  explicit Master(Authority authority);

  void write(file::Writer& writer) const override { authority_.write(writer); }
  void describe(file::Value& /*report*/) const override {}
  [[nodiscard]] std::size_t secret_size() const override { return Seed::kSize; }
  void expect_decrypting() const override { refuse("a user's key that it has issued"); }

  [[nodiscard]] const Authority& authority() const { return authority_; }
  /// Throws Cause::damaged if it is not this authority's.
  [[nodiscard]] Seed seed() const;

 private:
  Authority authority_;
};

}  // namespace latcrypt::api::ipfe
