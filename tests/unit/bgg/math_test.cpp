#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>

#include "backend/open.hpp"
#include "bgg_math/circuit.hpp"
#include "bgg_math/decrypt.hpp"
#include "bgg_math/encryptor.hpp"
#include "bgg_math/gates.hpp"
#include "support/checks.hpp"
#include "support/diagrams.hpp"

using namespace latcrypt;
using namespace latcrypt::bgg;
using policy::WireValues;

namespace {

constexpr Digest kAuthority{1};

Backend& cpu() {
  static const auto backend = open_cpu(2);
  return *backend;
}

/// An authority, and one key that it issued.
struct World {
  World(std::size_t wires, const policy::Diagram& diagram, Backend& backend = cpu())
      : params(Params::for_wires(wires)),
        authority(setup(backend, params, test::seed(1))),
        public_key(backend, params, authority.lattice_key),
        key(keygen(public_key, authority.trapdoor_seed, diagram, test::seed(2))) {}

  [[nodiscard]] Ciphertext whole(const WireValues& values) const {
    return encrypt(public_key, kAuthority, values, seed);
  }
  /// Whether or not the policy holds.
  [[nodiscard]] Ntt c_f(const Ciphertext& from) const {
    return policy_ciphertext(public_key.wires(), key.diagram, from.values,
                             wires_of(public_key.wires(), from));
  }
  [[nodiscard]] Ciphertext evaluated(const WireValues& values) const {
    Ciphertext from = whole(values);
    Buffer body = packed(c_f(from));
    return {values, std::move(from.head), std::move(body), true};
  }
  [[nodiscard]] Decryptor decryptor() const { return {public_key, kAuthority, key}; }
  [[nodiscard]] bool opens(const Decapsulated& result) const {
    return result.valid && result.seed.bytes == seed.bytes;
  }

  Params params;
  lattice::Authority authority;
  AuthorityRows public_key;
  PolicyKey key;
  Seed seed = test::seed(3);
};

double width_of(std::span<const std::int64_t> values) {
  double sum = 0;
  for (const std::int64_t value : values) sum += static_cast<double>(value) * static_cast<double>(value);
  return std::sqrt(sum / static_cast<double>(values.size()));
}

/// The number of ones among wires 0, 2 and 3 is even and not zero: branches that part and meet, and a wire
/// skipped.
policy::Diagram two_of_three() {
  const auto node = [](std::uint16_t wire, policy::NodeId zero, policy::NodeId other) {
    policy::Node made{wire, {}};
    made.children.fill(other);
    made.children[0] = zero;
    return made;
  };
  using policy::kAccept;
  using policy::kReject;
  return {{node(3, kAccept, kReject), node(3, kReject, kAccept), node(2, kReject, 3), node(2, 3, 2),
           node(0, 4, 5)},
          6};
}

}  // namespace

TEST_CASE("parameters follow from the number of wires") {
  const auto [wires, base_bits, k, margin] = GENERATE(table<std::size_t, unsigned, std::size_t, double>(
      {{4, 7, 8, 430}, {32, 7, 8, 82}, {256, 6, 10, 39}, {1024, 5, 12, 30}}));
  const Params params = Params::for_wires(wires);
  CHECK(params.gadget().base_bits() == base_bits);
  CHECK(params.k() == k);
  CHECK(params.margin(wires) == Approx(margin).epsilon(0.02));
  CHECK(Params::for_wires(Params::kMaxWires).margin(Params::kMaxWires) >= 20);
  CHECK(test::failure_of([&] { return Params(params.ring(), 14, 4); }) == Cause::request);
  CHECK(test::failure_of([] {
          return Params(Ring::get(1024, {268369921, 134176769}), 7, 4);
        }) == Cause::request);
}

TEST_CASE("a key opens exactly what its policy admits, in every way of evaluating") {
  const World world(4, two_of_three());
  PlannedDiagram fresh(world.public_key.wires(), world.key.diagram);
  PlannedDiagram stored(world.public_key.wires(), world.key.diagram, fresh.packed_rows().bytes());
  stored.cache_edges(2 << 20);  // Less than a path, so edges are both evicted and passed over.
  Decryptor batch = world.decryptor();
  batch.cache_plan(64 << 20);
  for (const WireValues& values : {WireValues{0, 9, 5, 15}, {8, 0, 0, 1}, {3, 1, 12, 0}, {0, 9, 5, 15}}) {
    CHECK(world.opens(world.decryptor().decrypt(world.whole(values))));
    CHECK(world.opens(batch.decrypt(world.whole(values))));
    const Ciphertext small = evaluate(world.public_key.wires(), world.key.diagram, world.whole(values));
    CHECK(same_bytes(evaluate(fresh, world.whole(values)).body.bytes(), small.body.bytes()));
    CHECK(same_bytes(evaluate(stored, world.whole(values)).body.bytes(), small.body.bytes()));
    CHECK(world.opens(world.decryptor().decrypt(small)));
    CHECK(world.opens(batch.decrypt(small)));
    CHECK(world.opens(batch.decrypt_trusting_proxy(small)));
  }
  CHECK(test::failure_of([&] { evaluate(fresh, world.whole({1, 1, 1, 1})); }) == Cause::denied);
}

TEST_CASE("the key of a policy that always holds opens everything") {
  const World world(1, {});
  CHECK(world.opens(world.decryptor().decrypt(world.whole({7}))));
  CHECK(world.opens(world.decryptor().decrypt(world.evaluated({7}))));
  CHECK(world.opens(world.decryptor().decrypt_trusting_proxy(world.evaluated({7}))));
}

TEST_CASE("with the policy check bypassed, a key whose policy fails recovers noise") {
  const World world(3, test::at_least({5, 9, 3}));
  Ciphertext ciphertext = world.whole({5, 9, 2});
  const bool lie = GENERATE(false, true);
  if (lie) ciphertext.values = {5, 9, 3};

  const Decapsulated result = world.decryptor().decrypt(ciphertext);
  CHECK_FALSE(result.valid);
  int agreeing = 0;
  for (std::size_t i = 0; i < Seed::kSize; ++i) {
    agreeing += 8 - std::popcount<std::uint8_t>(result.seed.bytes[i] ^ world.seed.bytes[i]);
  }
  CHECK(std::abs(agreeing - 128) < 40);
  const auto phase = lift(world.decryptor().phase(ciphertext, world.c_f(ciphertext)));
  CHECK(width_of(phase) == Approx(world.params.ring().q() / std::sqrt(12)).epsilon(0.05));
}

TEST_CASE("measured noise is within 15% of the formulas") {
  const std::size_t wires = GENERATE(4U, 32U);
  WireValues bound(wires);
  for (std::size_t i = 0; i < wires; ++i) bound[i] = static_cast<std::uint8_t>(1 + i * 7 % 15);
  const World world(wires, test::at_least(bound));
  const Params& params = world.params;
  const Wires& public_wires = world.public_key.wires();
  const Ciphertext ciphertext = world.whole(bound);
  const Ntt c_f = world.c_f(ciphertext);
  const Encryptor encryptor(world.public_key, kAuthority, bound, world.seed);

  const Coeffs phase =
      world.decryptor().phase(ciphertext, c_f) - public_wires.algebra().encode(world.seed.bytes);
  const auto noise = lift(phase);
  CHECK(params.ring().q() / 4 / width_of(std::span(noise).first(256)) ==
        Approx(params.margin(wires)).epsilon(0.15));
  CHECK(width_of(lift(to_coeff(Ntt(c_f) - world.key.b_f * encryptor.s()))) ==
        Approx(params.evaluated_width(wires)).epsilon(0.15));

  const auto alpha = lift(to_coeff(Ntt(world.key.alpha)));
  const std::size_t split = (params.k() + 2) * params.ring().n();
  CHECK(width_of(std::span(alpha).first(split)) == Approx(params.key_a_width()).epsilon(0.03));
  CHECK(width_of(std::span(alpha).subspan(split)) == Approx(params.key_b_width()).epsilon(0.03));

  // The errors of the wires have their width, and no two are correlated.
  const Ntt clean = public_wires.rows(0, 2) * encryptor.s() +
                    public_wires.carry(std::span(bound).first(2), encryptor.s()) * public_wires.gadget_row();
  const auto errors = lift(to_coeff(wires_of(public_wires, ciphertext)(0, 2) - clean));
  const double sent =
      std::hypot(params.wire_width(), std::ldexp(1, static_cast<int>(params.dropped_bits())) / std::sqrt(12));
  CHECK(width_of(errors) == Approx(sent).epsilon(0.03));
  const std::size_t n = params.ring().n();
  for (std::size_t other = n; other < errors.size(); other += n) {
    double correlation = 0;
    for (std::size_t i = 0; i < n; ++i)
      correlation += static_cast<double>(errors[i] * errors[other + i]) / sent / sent;
    CHECK(std::abs(correlation) < 5 * std::sqrt(n));
  }
}

TEST_CASE("the smallest change to any part is refused, though the seed still decodes") {
  const World world(3, test::at_least({5, 9}));
  const WireValues values{5, 12, 1};
  const auto refused = [&](const Decapsulated& result) {
    return !result.valid && result.seed.bytes == world.seed.bytes;
  };
  const std::size_t c_1 = world.params.head_bytes() - world.params.message_packing().bytes();
  const Algebra& algebra = world.public_key.wires().algebra();
  const auto nudge = [&](ByteSpan element, std::int64_t by) {
    pack(element, algebra.unpack<Form::ntt>(element) + to_ntt(algebra.embed({&by, 1}, 1)));
  };
  const std::size_t element_bytes = Packing(algebra.ring()).bytes();

  for (std::size_t wire = 0; wire < 3; ++wire) {  // The last is off the path.
    const Ciphertext changed = world.whole(values);
    changed.body.bytes()[wire * world.params.wire_bytes()] ^= 1U;
    CHECK(refused(world.decryptor().decrypt(changed)));
  }
  for (const bool in_c_a : {true, false}) {
    for (const Ciphertext& changed : {world.whole(values), world.evaluated(values)}) {
      if (in_c_a) {
        nudge(changed.head.bytes().first(element_bytes), 1);
      } else {
        const ByteSpan part = changed.head.bytes().subspan(c_1);
        const Packing packing = world.params.message_packing();
        pack(part,
             algebra.unpack<Form::coeff>(part, packing) + algebra.embed(std::vector<std::int64_t>{1}, 1),
             packing);
      }
      CHECK(refused(world.decryptor().decrypt(changed)));
      if (changed.evaluated) CHECK(refused(world.decryptor().decrypt_trusting_proxy(changed)));
    }
  }

  const Ciphertext near = world.evaluated(values);
  nudge(near.body.bytes().first(element_bytes), 1);
  CHECK(refused(world.decryptor().decrypt(near)));
  CHECK(world.opens(world.decryptor().decrypt_trusting_proxy(near)));
  nudge(near.body.bytes().first(element_bytes),
        static_cast<std::int64_t>(128 * world.params.evaluated_width(2)));
  CHECK(refused(world.decryptor().decrypt_trusting_proxy(near)));
}

TEST_CASE("the coins depend on everything that they should, and keygen needs the right trapdoor") {
  const World world(2, test::at_least({5}));
  const auto s = [&](const Digest& authority, const WireValues& values, const Seed& seed) {
    return sha256(packed(Encryptor(world.public_key, authority, values, seed).s()).bytes());
  };
  CHECK(s(kAuthority, {1, 2}, world.seed) != s(kAuthority, {1, 3}, world.seed));
  CHECK(s(kAuthority, {1, 2}, world.seed) != s({}, {1, 2}, world.seed));
  CHECK(s(kAuthority, {1, 2}, world.seed) != s(kAuthority, {1, 2}, test::seed(9)));
  CHECK(test::failure_of([&] { keygen(world.public_key, test::seed(8), {}, test::seed(9)); }) ==
        Cause::damaged);
}

TEST_CASE("the reference back end makes the same keys and ciphertexts") {
  const auto reference = open_reference(2);
  World fast(2, test::at_least({5}));
  const World plain(2, test::at_least({5}), *reference);
  fast.public_key.keep_rows(1 << 20);
  CHECK(fast.authority.lattice_key == plain.authority.lattice_key);
  CHECK(same_bytes(packed(fast.key.alpha).bytes(), packed(plain.key.alpha).bytes()));
  CHECK(same_bytes(fast.whole({6, 1}).body.bytes(), plain.whole({6, 1}).body.bytes()));
  CHECK(fast.opens(fast.decryptor().decrypt(plain.evaluated({6, 1}))));
}

TEST_CASE("gates keep the form of a wire") {
  const Algebra algebra(cpu(), Ring::get(256, transform_primes(256, 30, 2)));
  const Gadget gadget(algebra.ring(), 4);
  const Coins coins(test::seed(4));
  const Ntt s = algebra.uniform(coins.stream("s"), 1);
  const auto clean = [&](std::int64_t value, NttView b) {
    return (to_ntt(algebra.embed({&value, 1}, 1)) * algebra.gadget_row(gadget) + b) * s;
  };
  const auto wire = [&](std::int64_t value, const std::string& label) {
    Ntt b = algebra.uniform(coins.stream(label), gadget.k());
    Ntt c = clean(value, b) + to_ntt(algebra.noise(Noise::binomial(), coins.stream("e" + label), gadget.k()));
    return GateWire{value, std::move(b), std::move(c)};
  };
  const auto noise = [&](const GateWire& w) {
    return width_of(lift(to_coeff(Ntt(w.c) - clean(w.value, w.b))));
  };

  const double fresh = Noise::binomial().width();
  for (const std::int64_t x : {0, 1}) {
    for (const std::int64_t y : {0, 1}) {
      const GateWire nand = nand_gate(gadget, wire(1, "one"), wire(x, "x"), wire(y, "y"));
      CHECK(nand.value == 1 - x * y);
      CHECK(noise(nand) == Approx(fresh * std::sqrt(256 * gadget.digit_energy())).epsilon(0.15));
      CHECK(noise(multiply_gate(gadget, wire(x, "x"), wire(y, "y"))) == Approx(noise(nand)).epsilon(0.01));
      CHECK(noise(add_gate(wire(x, "x"), wire(y, "y"))) == Approx(fresh * std::sqrt(2)).epsilon(0.15));
    }
  }
}
