#include "ibe/ibe.hpp"

#include <catch2/catch.hpp>
#include <cfenv>

#include "backend/open.hpp"
#include "lattice/security.hpp"
#include "phase.hpp"
#include "support/checks.hpp"

namespace latcrypt::ibe {
namespace {

namespace dual_regev = lattice::dual_regev;
using test::seed;

struct Org {
  explicit Org(std::unique_ptr<Backend> on = open_cpu(1)) : backend(std::move(on)) {}

  [[nodiscard]] PublicKey public_key() const { return {*backend, gadget, made.lattice_key, Digest{}}; }
  [[nodiscard]] Bytes slot(std::size_t index, std::string_view identity, const Seed& message) const {
    Bytes bytes(slot_bytes(gadget));
    encrypt(key, index, identity, message, bytes);
    return bytes;
  }

  std::unique_ptr<Backend> backend;
  Gadget gadget = dual_regev::standard_gadget();
  lattice::Authority made = lattice::make_authority(*backend, gadget, lattice::Widths::of(gadget), seed(0));
  PublicKey key = public_key();
  Seed stored_audit = audit(key, made.trapdoor_seed);
  Issuer issuer{public_key(), made.trapdoor_seed, stored_audit};
};

// If these change, an authority would issue a second key for an identity. Never update them.
TEST_CASE("IBE: the known answer holds on every instruction set and thread count") {
  const auto check = [](std::unique_ptr<Backend> backend) {
    const Org org(std::move(backend));
    CHECK(to_hex(sha256(org.made.lattice_key)) ==
          "cb2d9a6053aba68324337980001f8b63c6d6f1948d9d2b2befd62ad723e00567");
    CHECK(to_hex(org.stored_audit.bytes) ==
          "85f6ed27d6b4c19be7bc0d6915ebb44fb9e7cd131b6b05d0543229f036672d9d");
    CHECK(to_hex(sha256(packed(org.issuer.keygen("ana@example.org")).bytes())) ==
          "69c79b3c8bd1068d183ab1d05a29bdb5bba03d390941268e3d739ce381124411");
    CHECK(to_hex(sha256(org.slot(1, "ana@example.org", seed(1)))) ==
          "2e63626dd16708c767bfeaf2e6ef28bb13d34d7bacbb3400034393313ace2c8d");
  };
  check(open_reference());
  for (const std::string& set : instruction_sets()) {
    for (const unsigned threads : {1U, 3U}) check(open_cpu(threads, set));
  }
}

TEST_CASE("IBE: no key is issued where the arithmetic differs") {
  const Org org;
  Seed other_audit = org.stored_audit;
  other_audit.bytes[0] ^= 1U;
  CHECK(test::failure_of([&] { Issuer(org.public_key(), org.made.trapdoor_seed, other_audit); }) ==
        Cause::system);

  std::fesetround(FE_TOWARDZERO);
  const auto on_opening =
      test::failure_of([&] { Issuer(org.public_key(), org.made.trapdoor_seed, org.stored_audit); });
  const auto on_issuing = test::failure_of([&] { return org.issuer.keygen("ana"); });
  std::fesetround(FE_TONEAREST);
  CHECK(on_opening == Cause::system);
  CHECK(on_issuing == Cause::system);
}

TEST_CASE("IBE: the identity's key opens a slot, and the noise matches the formula") {
  const Org org;
  double variance = 0;
  for (std::size_t i = 0; i < 16; ++i) {
    const std::string identity = "user " + std::to_string(i);
    const Ntt user = org.issuer.keygen(identity);
    const Bytes slot = org.slot(i, identity, seed(i));
    const auto [opened, valid] = decrypt(org.key, user, i, identity, slot);
    CHECK(valid);
    CHECK(opened.bytes == seed(i).bytes);
    variance += std::pow(test::noise_on(phase(user, slot), seed(i)), 2) / 16;
  }
  CHECK(std::sqrt(variance) ==
        Approx(dual_regev::noise_width(org.gadget, elements(org.gadget))).epsilon(0.05));
  CHECK(dual_regev::margin(org.gadget, elements(org.gadget)) == Approx(471).epsilon(0.02));
  CHECK(lattice::security_bits(org.gadget.ring()) >= lattice::kSecurityBits);
}

TEST_CASE("IBE: with the identity check bypassed, another key recovers noise") {
  const Org org;
  const Bytes slot = org.slot(0, "ana", seed(1));
  const Ntt bo = org.issuer.keygen("bo");
  CHECK(test::is_only_noise(phase(bo, slot), seed(1)));
  CHECK_FALSE(decrypt(org.key, bo, 0, "ana", slot).valid);
  CHECK_FALSE(test::is_only_noise(phase(org.issuer.keygen("ana"), slot), seed(1)));
}

TEST_CASE("IBE: a slot is valid only unchanged, and in its own place") {
  const Org org;
  const Ntt ana = org.issuer.keygen("ana");
  const Bytes slot = org.slot(0, "ana", seed(1));
  CHECK_FALSE(decrypt(org.key, ana, 1, "ana", slot).valid);
  // The last places are in the coefficients of c that decryption rounds.
  for (std::size_t back = 2; back < slot.size(); back += back / 2) {
    Bytes changed = slot;
    std::uint8_t& byte =
        *std::find_if(changed.end() - static_cast<std::ptrdiff_t>(back), changed.end(), std::identity());
    byte &= static_cast<std::uint8_t>(byte - 1);
    CHECK_FALSE(decrypt(org.key, ana, 0, "ana", changed).valid);
  }
}

TEST_CASE("IBE: one seed gives each slot and identity its own s") {
  const Org org;
  const auto first_element = [&](std::size_t index, std::string_view identity) {
    const Bytes slot = org.slot(index, identity, seed(1));
    return org.key.row().algebra().unpack<Form::ntt>(
        ByteView(slot).first(Packing(org.gadget.ring()).bytes()));
  };
  // That element is s + e, so two with one s would differ by small errors alone.
  CHECK(test::is_only_noise(to_coeff(first_element(0, "ana") - first_element(0, "bo")), Seed()));
  CHECK(test::is_only_noise(to_coeff(first_element(0, "ana") - first_element(1, "ana")), Seed()));
}

}  // namespace
}  // namespace latcrypt::ibe
