#include "gpv/gpv.hpp"

#include <catch2/catch.hpp>

#include "backend/open.hpp"
#include "lattice/security.hpp"
#include "lattice/short_vector.hpp"
#include "support/checks.hpp"
#include "support/covariance.hpp"

namespace latcrypt::gpv {
namespace {

using test::seed;

struct Keys {
  Keys(const Params& with, std::uint64_t number)
      : params(with),
        made(lattice::make_authority(*backend, params.gadget, params.widths, seed(number))),
        signer(*backend, params, made),
        verifier(*backend, params, made.lattice_key) {}

  [[nodiscard]] Bytes sign(const Digest& hash, std::uint64_t coins) const {
    return signer.sign(hash, Nonce{seed(coins)});
  }

  /// Returns the vector with its first element, as the verifier completes it.
  [[nodiscard]] Secret<std::int64_t> whole(const Digest& hash, ByteView vector) const {
    const std::vector<std::int64_t> others = lattice::unpack_signed(vector, params.field_bits());
    Secret<std::int64_t> y = lift(verifier.first_element(hash, others));
    y.insert(y.end(), others.begin(), others.end());
    return y;
  }

  std::unique_ptr<Backend> backend = open_cpu(1);
  Params params;
  lattice::Authority made;
  Signer signer;
  Verifier verifier;
};

Digest hash_of(std::uint64_t number) { return Transcript("message").add_number(number).digest(); }

TEST_CASE("GPV: the standard widths are wide enough, and the sizes are as stated") {
  const Params& params = Params::standard();
  const auto [smoothing, bound, preimage] = params.widths;
  const double gadget_width = lattice::gadget_width(params.gadget, smoothing);
  CHECK(preimage * preimage >=
        (gadget_width * gadget_width + 2 * smoothing * smoothing) * (bound * bound + 1));
  CHECK(params.norm_bound() == Approx(1.52e7).epsilon(1e-4));
  CHECK(params.norm_bound() < params.gadget.ring().q());
  CHECK(params.vector_bytes() == 11264);
  CHECK(lattice::security_bits(params.gadget.ring()) >= lattice::kSecurityBits);
}

TEST_CASE("GPV: a signature holds for its own hash and key, and unchanged only") {
  const Keys ana(Params::standard(), 1);
  const Keys bo(Params::standard(), 2);
  for (std::uint64_t i = 0; i < 20; ++i) {
    Bytes vector = ana.sign(hash_of(i), i);
    CHECK(ana.verifier.verify(hash_of(i), vector));
    CHECK(test::root_mean_square(ana.whole(hash_of(i), vector)) ==
          Approx(ana.params.widths.preimage).epsilon(0.05));
    CHECK_FALSE(ana.verifier.verify(hash_of(i + 1), vector));
    CHECK_FALSE(bo.verifier.verify(hash_of(i), vector));
    vector[i * (vector.size() - 1) / 19] ^= static_cast<std::uint8_t>(1U << (i % 8));
    CHECK_FALSE(ana.verifier.verify(hash_of(i), vector));
  }
  CHECK(test::failure_of([&] {
          Signer(*ana.backend, ana.params, {ana.made.lattice_key, bo.made.trapdoor_seed});
        }) == Cause::damaged);
}

TEST_CASE("GPV: a vector that solves the equation but is too long is rejected") {
  const Keys ana(Params::standard(), 1);
  const Digest hash = hash_of(0);
  const std::size_t n = ana.params.gadget.ring().n();

  // The same trapdoor with a wider sampler gives true preimages, on either side of the bound.
  const auto [stretch, accepted] =
      GENERATE(Catch::Generators::table<double, bool>({{1.06, true}, {1.14, false}}));
  lattice::Widths wider = ana.params.widths;
  wider.preimage *= stretch;
  const lattice::Trapdoor trapdoor = ana.verifier.row().open(ana.made.trapdoor_seed, wider);
  const Secret<std::int64_t> y = lift(trapdoor.preimage(ana.verifier.target(hash), Coins(seed(3))));
  const Bytes vector = lattice::pack_signed(std::span(y).subspan(n), ana.params.field_bits());
  REQUIRE(ana.whole(hash, vector) == y);
  CHECK(ana.verifier.verify(hash, vector) == accepted);

  // Anyone can solve the equation with zeros, which leave all the length in the first element.
  const std::vector<std::int64_t> zeros(y.size() - n);
  CHECK_FALSE(ana.verifier.verify(hash, lattice::pack_signed(zeros, ana.params.field_bits())));
}

TEST_CASE("GPV: the salt and the key enter the hash") {
  const auto hash = [](const Digest& fingerprint, const Salt& salt) {
    Digest out;
    message_hash(fingerprint, salt).update(bytes_of("memo")).finish(out);
    return out;
  };
  CHECK(hash({}, {}) != hash({1}, {}));
  CHECK(hash({}, {}) != hash({}, {1}));
}

TEST_CASE("GPV: signatures pass the covariance test") {
  const Gadget gadget(Ring::get(8, {16760833}), 8);
  const double smoothing = Params::standard().widths.smoothing;
  const double bound = lattice::trapdoor_bound(gadget);
  const Keys toy({gadget, {smoothing, bound, 1.001 * lattice::gadget_width(gadget, smoothing) * bound}}, 1);

  test::Covariance covariance(
      8, test::trapdoor_coefficients(toy.verifier.row().algebra(), gadget, toy.made.trapdoor_seed),
      toy.params.widths.preimage);
  for (std::size_t i = 0; i < test::Covariance::kSamples; ++i) {
    covariance.add(toy.whole(hash_of(i), toy.sign(hash_of(i), i)));
  }
  CHECK(std::abs(covariance.shape()) < 5);
  CHECK(std::abs(covariance.along_trapdoor()) < 5);
}

}  // namespace
}  // namespace latcrypt::gpv
