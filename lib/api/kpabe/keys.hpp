#pragma once

#include <memory>
#include <string>

#include "api/kpabe/params.hpp"
#include "core/trapdoor_keys.hpp"
#include "kpabe/decrypt.hpp"

namespace latcrypt::api::kpabe {

struct ExpandedKey {
  math::PublicKey key;
  bool encrypted_before = false;

  /// From the second encryption on, or re-encryption by decrypt, the rows B_i are kept.
  void before_encrypting();
};

class Public final : public TrapdoorKey {
 public:
  /// `lattice_key` is the public seed, then the packed tail of A. The ids are worked out from the arguments.
  Public(const math::Params& params, const Schema& schema, Bytes lattice_key);
  /// The part that every key file starts with. Throws Cause::damaged unless it has the label's ids.
  static std::shared_ptr<Public> read(const Label& label, file::Reader& reader);

  void explain(const Policy& policy, file::Value& report) const override;

  [[nodiscard]] const math::Params& params() const { return params_; }
  [[nodiscard]] Seed public_seed() const { return Seed::from(ByteView(lattice_key()).first(Seed::kSize)); }
  [[nodiscard]] const Digest& authority() const { return *label.authority; }
  [[nodiscard]] std::shared_ptr<ExpandedKey> on(const std::shared_ptr<Backend>& backend) const;

 private:
  math::Params params_;
  Expanded<ExpandedKey> expanded_;
};

/// kpabe::encrypt() for attributes that are wire values already.
void encrypt_values(Engine& engine, const Public& key, const policy::WireValues& values, Source& in,
                    Sink& out, const EncryptOptions& options);

/// Its secret is the trapdoor's seed.
using Master = MasterOf<Public>;

/// Its secret is the packed alpha.
class User final : public SecretOf<Public> {
 public:
  User(const std::shared_ptr<const Public>& key, std::string text, policy::Diagram diagram, Bytes b_f);
  static std::shared_ptr<User> read(const std::shared_ptr<const Public>& key, file::Reader& reader);

  void write(file::Writer& writer) const override;
  void describe(file::Value& report) const override;
  void expect_decrypting() const override {}
  void decrypt(Engine& engine, const Label& ciphertext, file::Reader& reader, Sink& out,
               const DecryptFields& options) const override;

  [[nodiscard]] const policy::Diagram& diagram() const { return diagram_; }

 private:
  struct Receiver {
    Receiver(const std::shared_ptr<Backend>& backend, const User& user);

    std::shared_ptr<ExpandedKey> public_key;
    math::PolicyKey key;
    math::Decryptor decryptor;
  };

  std::string text_;
  policy::Diagram diagram_;
  Bytes b_f_;
  Expanded<Receiver> expanded_;
};

}  // namespace latcrypt::api::kpabe
