#pragma once

#include <memory>

#include "api/pre/params.hpp"
#include "core/ciphertext.hpp"
#include "core/key_files.hpp"
#include "pre/keys.hpp"

namespace latcrypt::api::pre {

class Public final : public PublicKeyState {
 public:
  /// The fingerprint is worked out from the arguments.
  Public(const math::Params& params, Bytes stored);
  /// Throws Cause::damaged unless the section has this fingerprint.
  static std::shared_ptr<Public> read(const math::Params& params, const Digest& fingerprint,
                                      file::Reader& reader);

  void write(file::Writer& writer) const override { writer.add("public", stored_); }
  void describe(file::Value& /*report*/) const override {}

  [[nodiscard]] const math::Params& params() const { return params_; }
  [[nodiscard]] ByteView stored() const { return stored_; }
  [[nodiscard]] std::shared_ptr<math::EncryptionKey> on(const std::shared_ptr<Backend>& backend) const;

 private:
  const math::Params& params_;
  Bytes stored_;
  Expanded<math::EncryptionKey> expanded_;
};

/// A party's secret key stores only a seed.
class Private final : public SecretOf<Public> {
 public:
  explicit Private(std::shared_ptr<const Public> key)
      : SecretOf(std::move(key), Kind::secret_key, Seed::kSize) {}

  void expect_decrypting() const override {}
  [[nodiscard]] bool checks_ciphertexts() const override { return true; }
  void expect_addressed(const Label& ciphertext, file::Reader& reader) const override;
  void decrypt(Engine& engine, const Label& ciphertext, file::Reader& reader, Sink& out,
               const DecryptFields& options) const override;
  /// Does all that decrypt() does before the payload.
  CiphertextKeys open_header(Engine& engine, const Label& ciphertext, file::Reader& reader,
                             const DecryptFields& options) const;

  [[nodiscard]] const math::Params& params() const { return key()->params(); }
  /// Throws Cause::denied unless the ciphertext is under this key.
  void expect_opens(const Label& ciphertext) const;
  /// Throws Cause::damaged if the secret is not the public key's.
  [[nodiscard]] std::shared_ptr<math::DecryptionKey> on(const std::shared_ptr<Backend>& backend) const;

 private:
  Expanded<math::DecryptionKey> expanded_;
};

/// A re-encryption key has the delegator's fingerprint, and its secret is the packed matrix.
class ReencryptionKey final : public SecretKeyState {
 public:
  ReencryptionKey(const Digest& delegator, std::shared_ptr<const Public> recipient);

  void write(file::Writer& writer) const override;
  void describe(file::Value& report) const override { report.set("recipient", recipient()); }
  [[nodiscard]] std::size_t secret_size() const override { return params().switch_key_bytes(); }

  [[nodiscard]] const math::Params& params() const { return recipient_->params(); }
  [[nodiscard]] const Digest& recipient() const { return recipient_->label.fingerprint; }
  /// Throws Cause::denied unless the ciphertext is the delegator's, and Cause::request if it has no hop left.
  void expect_reencryptable(const Label& ciphertext, unsigned hops) const;
  [[nodiscard]] std::shared_ptr<math::SwitchKey> on(const std::shared_ptr<Backend>& backend) const;
  /// Returns the coins of a hop. One flood on two ciphertexts would cancel in their difference, so `inputs`
  /// must determine every c_1 that the hop takes, in order.
  [[nodiscard]] Seed hop_coins(ByteView inputs) const;

 private:
  std::shared_ptr<const Public> recipient_;
  Expanded<math::SwitchKey> expanded_;
};

// These return a handle's state, for either scheme. They throw Cause::request for any other key.
const Public& as_public(const PublicKey& key);
const Private& as_private(const SecretKey& key);
const ReencryptionKey& as_reencryption_key(const SecretKey& key);

}  // namespace latcrypt::api::pre
