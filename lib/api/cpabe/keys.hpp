#pragma once

#include <vector>

#include "api/slots.hpp"
#include "api/trapdoor_keys.hpp"
#include "cpabe/cpabe.hpp"

namespace latcrypt::api::cpabe {

/// The scheme itself.
namespace math = latcrypt::cpabe;

/// The estimate for so many clauses, or keys.
Work clauses_work(const math::Params& params, std::size_t clauses);
Readers readers_of(const math::Params& params, const std::vector<policy::Clause>& clauses);

class Public final : public TrapdoorKey {
 public:
  Public(const math::Params& params, const Schema& schema, Bytes lattice_key);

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

/// Its secret is the trapdoor's seed.
class Master final : public SecretOf<Public> {
 public:
  explicit Master(std::shared_ptr<const Public> key)
      : SecretOf(std::move(key), Kind::master_key, Seed::kSize) {}

  void expect_decrypting() const override { refuse("a user's key from keygen"); }
  [[nodiscard]] std::shared_ptr<lattice::Trapdoor> on(const std::shared_ptr<Backend>& backend) const;

 private:
  Expanded<lattice::Trapdoor> expanded_;
};

/// Its secret is the packed omega.
class User final : public SecretOf<Public> {
 public:
  /// Throws Cause::damaged if the values do not fit the schema.
  User(const std::shared_ptr<const Public>& key, policy::WireValues values);

  void write(file::Writer& writer) const override;
  void describe(file::Value& report) const override { report.set("attributes", attributes_); }
  void expect_decrypting() const override {}
  void decrypt(Engine& engine, const Label& ciphertext, file::Reader& reader, Sink& out,
               const DecryptOptions& options) const override;

  [[nodiscard]] policy::Bits bits() const;

 private:
  policy::WireValues values_;
  file::Value attributes_;
  Expanded<math::UserKey> expanded_;
};

}  // namespace latcrypt::api::cpabe
