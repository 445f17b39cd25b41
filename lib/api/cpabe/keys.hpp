#pragma once

#include "core/ciphertext.hpp"
#include "core/trapdoor_keys.hpp"
#include "cpabe/cpabe.hpp"

namespace latcrypt::api::cpabe {

/// That namespace holds the scheme's mathematics.
namespace math = latcrypt::cpabe;

file::Value params_value(const math::Params& params);
/// Throws Cause::damaged.
math::Params read_params(const file::Value& stored);
/// Estimates the work for this many clauses, or as many keys.
Work clauses_work(const math::Params& params, std::size_t clauses);

class Public final : public TrapdoorKey {
 public:
  Public(const math::Params& params, const Schema& schema, Bytes lattice_key);
  static std::shared_ptr<Public> read(const Label& label, file::Reader& reader);

  void explain(const Policy& policy, file::Value& report) const override;

  [[nodiscard]] const math::Params& params() const { return params_; }
  [[nodiscard]] std::shared_ptr<math::PublicKey> on(const std::shared_ptr<Backend>& backend) const {
    return expanded_.on(backend,
                        [&] { return math::PublicKey(*backend, params_, lattice_key(), *label.authority); });
  }

 private:
  math::Params params_;
  Expanded<math::PublicKey> expanded_;
};

/// A master key's secret is the trapdoor's seed.
class Master final : public MasterOf<Public> {
 public:
  using MasterOf::MasterOf;

  [[nodiscard]] std::shared_ptr<lattice::Trapdoor> on(const std::shared_ptr<Backend>& backend) const;

  /// Returns a fresh key for these values of the schema's wires.
  [[nodiscard]] SecretKey keygen(Engine& engine, policy::WireValues values) const;

 private:
  Expanded<lattice::Trapdoor> expanded_;
};

/// A user key's secret is the packed omega.
class User final : public SecretOf<Public> {
 public:
  /// Throws Cause::damaged if the values do not fit the schema.
  User(const std::shared_ptr<const Public>& key, policy::WireValues values);
  static std::shared_ptr<User> read(const std::shared_ptr<const Public>& key, file::Reader& reader);

  void write(file::Writer& writer) const override;
  void describe(file::Value& report) const override { report.set("attributes", attributes_); }
  void expect_decrypting() const override {}
  [[nodiscard]] bool checks_ciphertexts() const override { return true; }
  void expect_addressed(const Label& ciphertext, file::Reader& reader) const override;
  void decrypt(Engine& engine, const Label& ciphertext, file::Reader& reader, Sink& out,
               const DecryptFields& options) const override;
  /// Does all that decrypt() does before the payload.
  CiphertextKeys open_header(Engine& engine, file::Reader& reader) const;

  [[nodiscard]] policy::Bits bits() const;

 private:
  /// Returns the index of the first clause that admits the key. Throws Cause::denied if none does.
  [[nodiscard]] std::size_t slot_among(const std::vector<policy::Clause>& clauses) const;

  policy::WireValues values_;
  file::Value attributes_;
  Expanded<math::UserKey> expanded_;
};

}  // namespace latcrypt::api::cpabe
