#pragma once

#include <memory>

#include "compact_files/public_key.hpp"
#include "compact_math/decrypt.hpp"
#include "keypolicy/policy_text.hpp"

// A secret key's file starts with the public key as it was when the authority was made or extended. That
// copy revokes nothing.
namespace latcrypt::compact::files {

/// Its secret is the trapdoor's seed.
class Master final : public api::MasterOf<Public>, public keypolicy::MasterPart {
 public:
  using MasterOf::MasterOf;

  [[nodiscard]] KeyPair extend(const Schema& schema) const override;
  SecretKey keygen(api::Engine& engine, const Policy& policy, std::optional<Serial> serial) const override;
  keypolicy::Decapsulation decapsulate(api::Engine& engine, const api::Label& ciphertext,
                                       file::Reader& reader,
                                       const api::DecryptFields& settings) const override;

 private:
  struct Expanded {
    std::shared_ptr<AuthorityElements> public_key;
    MasterKey key;
  };
  [[nodiscard]] std::shared_ptr<Expanded> on(const std::shared_ptr<Backend>& backend) const;

  api::Expanded<Expanded> expanded_;
};

KeyPair key_pair(const Params& params, const Schema& schema, Bytes lattice_key, ByteView trapdoor_seed);

/// Its secret is the packed edges of its graph.
class User final : public keypolicy::UserOf<Public> {
 public:
  User(const std::shared_ptr<const Public>& key, keypolicy::PolicyText text, Program program, Graph graph);
  static std::shared_ptr<User> read(const std::shared_ptr<const Public>& key, file::Reader& reader);

  void write(file::Writer& writer) const override;
  void describe(file::Value& report) const override;
  keypolicy::Decapsulation decapsulate(api::Engine& engine, const api::Label& ciphertext,
                                       file::Reader& reader,
                                       const api::DecryptFields& settings) const override;
  void expect_addressed(const api::Label& ciphertext, file::Reader& reader) const override;
  [[nodiscard]] bool admits(const keypolicy::EnvelopeHeader& envelope) const override;
  [[nodiscard]] keypolicy::Registration registration() const override;

  [[nodiscard]] const Graph& graph() const { return graph_; }

 private:
  struct Expanded {
    std::shared_ptr<AuthorityElements> public_key;
    Decryptor decryptor;
  };
  /// Throws Cause::denied, and says why, unless the key has a path over these wires.
  void expect_path(const WireList& list, const Sent& sent) const;

  keypolicy::PolicyText text_;
  Program program_;
  Graph graph_;
  api::Expanded<Expanded> expanded_;
};

}  // namespace latcrypt::compact::files
