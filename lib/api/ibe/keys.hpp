#pragma once

#include <string>

#include "core/ciphertext.hpp"
#include "core/trapdoor_keys.hpp"
#include "ibe/ibe.hpp"

namespace latcrypt::api::ibe {

/// That namespace holds the scheme's mathematics.
namespace math = latcrypt::ibe;
using lattice::dual_regev::standard_gadget;

/// Estimates the work for this many slots.
Work slots_work(std::size_t slots);

class Public final : public TrapdoorKey {
 public:
  explicit Public(Bytes lattice_key)
      : TrapdoorKey(math::kScheme, gadget_params(standard_gadget()), std::move(lattice_key)) {}
  static std::shared_ptr<Public> read(const Label& label, file::Reader& reader) {
    return read_as<Public>(label, reader, standard_gadget());
  }

  [[nodiscard]] math::PublicKey expand(Backend& backend) const {
    return {backend, standard_gadget(), lattice_key(), *label.authority};
  }
  [[nodiscard]] std::shared_ptr<math::PublicKey> on(const std::shared_ptr<Backend>& backend) const {
    return expanded_.on(backend, [&] { return expand(*backend); });
  }

 private:
  Expanded<math::PublicKey> expanded_;
};

/// A master key's secret is the trapdoor's seed, then the audit.
class Master final : public MasterOf<Public, 2> {
 public:
  using MasterOf::MasterOf;

  [[nodiscard]] std::shared_ptr<math::Issuer> on(const std::shared_ptr<Backend>& backend) const;

 private:
  Expanded<math::Issuer> expanded_;
};

/// A user key's secret is the packed preimage. Its file has no compressed section, so its bytes depend on no
/// library.
class User final : public SecretOf<Public> {
 public:
  User(std::shared_ptr<const Public> key, std::string identity);
  static std::shared_ptr<User> read(const std::shared_ptr<const Public>& key, file::Reader& reader);

  void write(file::Writer& writer) const override;
  void describe(file::Value& report) const override { report.set("identity", identity_); }
  void expect_decrypting() const override {}
  [[nodiscard]] bool checks_ciphertexts() const override { return true; }
  void expect_addressed(const Label& ciphertext, file::Reader& reader) const override;
  void decrypt(Engine& engine, const Label& ciphertext, file::Reader& reader, Sink& out,
               const DecryptFields& options) const override;
  /// Does all that decrypt() does before the payload.
  CiphertextKeys open_header(Engine& engine, file::Reader& reader) const;

 private:
  /// Returns the index of the key's identity. Throws Cause::denied if it is not there.
  [[nodiscard]] std::size_t slot_among(const std::vector<std::string>& identities) const;

  std::string identity_;
  Expanded<Ntt> expanded_;
};

}  // namespace latcrypt::api::ibe
