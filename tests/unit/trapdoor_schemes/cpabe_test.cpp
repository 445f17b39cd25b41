#include "cpabe/cpabe.hpp"

#include <catch2/catch.hpp>

#include "backend/open.hpp"
#include "phase.hpp"
#include "support/checks.hpp"

namespace latcrypt::cpabe {
namespace {

using policy::Bits;
using policy::Clause;
using policy::kFree;
using test::seed;

struct Org {
  explicit Org(std::size_t bits, std::unique_ptr<Backend> on = open_cpu(1))
      : backend(std::move(on)), params(Params::for_bits(bits)) {}

  [[nodiscard]] UserKey user(const Bits& bits, std::uint64_t coins) const {
    return keygen(key, trapdoor, bits, seed(coins));
  }
  [[nodiscard]] Bytes slot(std::size_t index, const Clause& clause) const {
    Bytes bytes(params.slot_bytes(clause));
    encrypt(key, index, clause, message, bytes);
    return bytes;
  }
  [[nodiscard]] bool opens(const UserKey& user, const Clause& clause, ByteView slot) const {
    const auto [opened, valid] = decrypt(key, user, 0, clause, slot);
    return valid && opened.bytes == message.bytes;
  }
  [[nodiscard]] bool learns_nothing(const UserKey& user, const Clause& clause, ByteView slot) const {
    return test::is_only_noise(phase(params, user, clause, slot), message) && !opens(user, clause, slot);
  }

  std::unique_ptr<Backend> backend;
  Params params;
  lattice::Widths widths = lattice::Widths::of(params.gadget);
  lattice::Authority made = lattice::make_authority(*backend, params.gadget, widths, seed(0));
  PublicKey key{*backend, params, made.lattice_key, Digest{}};
  lattice::Trapdoor trapdoor = key.row().open(made.trapdoor_seed, widths);
  Seed message = seed(1);
};

TEST_CASE("CP-ABE: with the policy check bypassed, exactly the admitted keys open a clause") {
  const Org org(3);
  std::vector<UserKey> users;
  for (std::uint8_t x = 0; x < 8; ++x) {
    users.push_back(org.user({std::uint8_t(x & 1), std::uint8_t(x >> 1 & 1), std::uint8_t(x >> 2)}, x));
  }
  for (int code = 0; code < 27; ++code) {
    const Clause clause{std::uint8_t(code % 3), std::uint8_t(code / 3 % 3), std::uint8_t(code / 9)};
    const Bytes slot = org.slot(0, clause);
    for (const UserKey& user : users) {
      CAPTURE(clause, user.bits);
      CHECK((policy::admits(clause, user.bits) ? org.opens(user, clause, slot)
                                               : org.learns_nothing(user, clause, slot)));
    }
  }
}

TEST_CASE("CP-ABE: two keys spliced together recover noise") {
  const Org org(2);
  const UserKey ana = org.user({1, 0}, 1);
  const UserKey bo = org.user({0, 1}, 2);
  const Bytes slot = org.slot(0, {1, 1});
  const std::size_t k = org.params.gadget.k();
  for (const UserKey* base : {&ana, &bo}) {
    const UserKey spliced{{1, 1},
                          join<Form::ntt>({base->omega.slice(0, k + 2), ana.omega.slice(k + 2, k),
                                           bo.omega.slice(2 * k + 2, k)})};
    CHECK(org.learns_nothing(spliced, {1, 1}, slot));
  }
  CHECK(org.opens(org.user({1, 1}, 3), {1, 1}, slot));
}

TEST_CASE("CP-ABE: the bits 10 cannot open '11 or 00' with parts of both clauses") {
  const Org org(2);
  const Packing packing(org.params.gadget.ring());
  const std::size_t k = org.params.gadget.k();
  const auto second_bit = static_cast<std::ptrdiff_t>(packing.bytes(2 * k + 2));
  Bytes spliced = org.slot(0, {1, 1});
  const Bytes other = org.slot(1, {0, 0});
  std::copy_n(other.begin() + second_bit, packing.bytes(k), spliced.begin() + second_bit);
  CHECK(org.learns_nothing(org.user({1, 0}, 1), {1, 0}, spliced));
}

TEST_CASE("CP-ABE: a part that the key does not meet cannot be changed either") {
  const Org org(1);
  Bytes slot = org.slot(0, {kFree});
  const UserKey user = org.user({0}, 1);
  REQUIRE(org.opens(user, {kFree}, slot));
  std::fill_n(&slot[Packing(org.params.gadget.ring()).bytes(org.params.key_elements())], 8, 0);
  const auto [opened, valid] = decrypt(org.key, user, 0, {kFree}, slot);
  CHECK(opened.bytes == org.message.bytes);
  CHECK_FALSE(valid);
}

TEST_CASE("CP-ABE: the noise matches the formula") {
  const auto [bits, margin] =
      GENERATE(Catch::Generators::table<std::size_t, double>({{8, 193}, {32, 103}, {128, 53}}));
  const Org org(bits);
  const UserKey user = org.user(Bits(bits, 1), 1);
  Clause clause(bits, 1);
  clause[bits / 2] = kFree;
  double variance = 0;
  for (std::size_t i = 0; i < 8; ++i) {
    variance +=
        std::pow(test::noise_on(phase(org.params, user, clause, org.slot(i, clause)), org.message), 2) / 8;
  }
  const double formula = lattice::dual_regev::noise_width(org.params.gadget, org.params.key_elements());
  CHECK(std::sqrt(variance) == Approx(formula).epsilon(0.07));
  CHECK(org.params.margin() == Approx(margin).epsilon(0.04));
  CHECK(test::root_mean_square(lift(to_coeff(Ntt(user.omega)))) == Approx(org.widths.preimage).epsilon(0.02));
}

TEST_CASE("CP-ABE: the limit on bits keeps the margin") {
  CHECK(Params::for_bits(policy::kMaxClauseBits).margin() >= 17);
  CHECK(test::failure_of([] { Params::for_bits(policy::kMaxClauseBits + 1); }) == Cause::request);
}

TEST_CASE("CP-ABE: the known answer holds on both CPU back ends") {
  const bool reference = GENERATE(false, true);
  const Org org(5, reference ? open_reference() : open_cpu(2));
  CHECK(to_hex(sha256(org.slot(1, {0, 1, kFree, 1, 0}))) ==
        "055f652fb3b293a5b7d43de8bd652170fe5101d134851566eacd746e49f77997");
}

}  // namespace
}  // namespace latcrypt::cpabe
