#pragma once

#include "core/trapdoor_keys.hpp"
#include "gpv/gpv.hpp"

namespace latcrypt::api::gpv {

/// That namespace holds the scheme's mathematics.
namespace math = latcrypt::gpv;

inline constexpr std::string_view kScheme = "gpv";

file::Value params_value();

class Public final : public TrapdoorKey {
 public:
  explicit Public(Bytes lattice_key) : TrapdoorKey(kScheme, params_value(), std::move(lattice_key)) {
    // A signer issues no keys.
    label.authority.reset();
  }
  static std::shared_ptr<Public> read(const Label& label, file::Reader& reader) {
    return read_as<Public>(label, reader, math::Params::standard().gadget);
  }

  [[nodiscard]] std::shared_ptr<math::Verifier> on(const std::shared_ptr<Backend>& backend) const;
  [[nodiscard]] bool verifies(Engine& engine, std::string_view use, const Digest& statement,
                              ByteView signature) const override;

 private:
  Expanded<math::Verifier> expanded_;
};

/// A signing key's secret is the trapdoor's seed.
class Signing final : public SecretOf<Public> {
 public:
  explicit Signing(std::shared_ptr<const Public> key)
      : SecretOf(std::move(key), Kind::secret_key, Seed::kSize) {}

  [[nodiscard]] std::shared_ptr<math::Signer> on(const std::shared_ptr<Backend>& backend) const;
  [[nodiscard]] Bytes sign(Engine& engine, std::string_view use, const Digest& statement) const override;

 private:
  Expanded<math::Signer> expanded_;
};

/// Throws Cause::request for any other key.
inline const Signing& as_signing(const SecretKey& key) {
  return state_as<Signing>(key, kScheme, Kind::secret_key);
}

/// Sampling runs on the CPU, and the rest is a dozen small transforms, so no batch repays a GPU.
inline std::shared_ptr<Backend> backend_of(Engine& engine) { return engine.backend({}); }

}  // namespace latcrypt::api::gpv
