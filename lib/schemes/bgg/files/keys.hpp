#pragma once

#include <memory>
#include <string>

#include "bgg_files/params.hpp"
#include "bgg_math/decrypt.hpp"
#include "core/trapdoor_keys.hpp"
#include "keypolicy/construction.hpp"
#include "keypolicy/policy_text.hpp"

namespace latcrypt::bgg::files {

struct ExpandedKey {
  AuthorityRows key;
  bool encrypted_before = false;

  /// From the second encryption on, or re-encryption by decrypt, the rows B_i are kept.
  void before_encrypting();
};

class Public final : public api::TrapdoorKey, public keypolicy::PublicPart {
 public:
  /// `lattice_key` is the public seed, then the packed tail of A. The ids are worked out from the arguments.
  Public(const Params& params, const Schema& schema, Bytes lattice_key);
  /// The part that every key file starts with. Throws Cause::damaged unless it has the label's ids.
  static std::shared_ptr<Public> read(const api::Label& label, file::Reader& reader);

  void explain(const Policy& policy, file::Value& report) const override;
  std::vector<keypolicy::Encapsulation> encapsulate(
      api::Engine& engine, std::span<const keypolicy::Record> records) const override;
  [[nodiscard]] std::size_t ciphertext_bytes(const keypolicy::Record& record) const override;
  Plan plan(api::Engine& engine, const Policy& policy) const override;
  [[nodiscard]] std::unique_ptr<keypolicy::Evaluator> evaluator(const Policy& policy) const override;

  [[nodiscard]] const Params& params() const { return params_; }
  [[nodiscard]] Seed public_seed() const { return Seed::from(ByteView(lattice_key()).first(Seed::kSize)); }
  [[nodiscard]] const Digest& authority() const { return *label.authority; }
  [[nodiscard]] std::shared_ptr<ExpandedKey> on(const std::shared_ptr<Backend>& backend) const;

 private:
  Params params_;
  api::Expanded<ExpandedKey> expanded_;
};

/// A key for one policy on one back end.
struct Receiver {
  Receiver(const std::shared_ptr<Backend>& backend, const Public& authority, PolicyKey policy_key);

  std::shared_ptr<ExpandedKey> public_key;
  PolicyKey key;
  Decryptor decryptor;
};

/// Its secret is the trapdoor's seed.
class Master final : public api::MasterOf<Public>, public keypolicy::MasterPart {
 public:
  using MasterOf::MasterOf;

  [[nodiscard]] KeyPair extend(const Schema& schema) const override;
  SecretKey keygen(api::Engine& engine, const Policy& policy,
                   std::optional<keypolicy::Serial> serial) const override;
  keypolicy::Decapsulation decapsulate(api::Engine& engine, const api::Label& ciphertext,
                                       file::Reader& reader,
                                       const api::DecryptFields& settings) const override;

 private:
  [[nodiscard]] PolicyKey sample(const std::shared_ptr<Backend>& backend,
                                 const policy::Diagram& diagram) const;

  /// It opens files with a key for the policy that always holds, which never leaves memory.
  api::Expanded<Receiver> expanded_;
};

KeyPair key_pair(const Params& params, const Schema& schema, Bytes lattice_key, ByteView trapdoor_seed);

/// Its secret is the packed alpha.
class User final : public keypolicy::UserOf<Public> {
 public:
  User(const std::shared_ptr<const Public>& key, keypolicy::PolicyText text, policy::Diagram diagram,
       Bytes b_f);
  static std::shared_ptr<User> read(const std::shared_ptr<const Public>& key, file::Reader& reader);

  void write(file::Writer& writer) const override;
  void describe(file::Value& report) const override;
  keypolicy::Decapsulation decapsulate(api::Engine& engine, const api::Label& ciphertext,
                                       file::Reader& reader,
                                       const api::DecryptFields& settings) const override;
  void expect_addressed(const api::Label& ciphertext, file::Reader& reader) const override;
  [[nodiscard]] bool admits(const keypolicy::EnvelopeHeader& envelope) const override;
  [[nodiscard]] keypolicy::Registration registration() const override;

 private:
  keypolicy::PolicyText text_;
  policy::Diagram diagram_;
  Bytes b_f_;
  api::Expanded<Receiver> expanded_;
};

}  // namespace latcrypt::bgg::files
