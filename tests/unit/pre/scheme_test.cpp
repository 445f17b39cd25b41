#include <gmpxx.h>

#include <bit>
#include <catch2/catch.hpp>
#include <cmath>

#include "backend/open.hpp"
#include "lattice/security.hpp"
#include "pre/bv.hpp"
#include "pre/gsw_noise.hpp"
#include "pre/packed.hpp"
#include "support/checks.hpp"

namespace latcrypt::pre {
namespace {

using test::seed;

Backend& cpu() {
  static const auto backend = open_cpu(1);
  return *backend;
}

struct Party {
  Party(const Params& params, std::uint64_t number, Backend& backend = cpu())
      : stored(public_key_of(backend, params, seed(number))),
        public_key(backend, params, stored),
        secret_key(backend, params, seed(number)) {}

  [[nodiscard]] SwitchKey to(const Party& recipient, std::uint64_t coins) const {
    return {{secret_key.s().backend(), secret_key.params(), recipient.stored},
            switch_matrix(secret_key, recipient.public_key, seed(coins))};
  }

  [[nodiscard]] PackedBuffer encrypted(const Bytes& plaintexts, std::size_t count = 1) const {
    PackedBuffer out(secret_key.s().backend(), secret_key.params(), count, 8 * plaintexts.size() / count);
    encrypt(out, public_key, plaintexts, Transcript("coins").add(plaintexts).seed());
    return out;
  }

  [[nodiscard]] Bytes decrypted(const Packed& in) const {
    Bytes plaintexts(in.count * in.length / 8);
    decrypt(plaintexts, secret_key, in);
    return plaintexts;
  }

  Bytes stored;
  EncryptionKey public_key;
  DecryptionKey secret_key;
};

Bytes random_bytes(std::size_t size, std::uint64_t number = 0) {
  Bytes bytes(size);
  Coins(seed(number)).stream("plaintext").fill(bytes);
  return bytes;
}

Bytes bytes_in(const Packed& packed) {
  Bytes all(packed.c0.begin(), packed.c0.end());
  all.insert(all.end(), packed.c1.begin(), packed.c1.end());
  return all;
}

// Returns one element's coefficients in (-q/2, q/2).
std::vector<mpz_class> centred(CoeffsView element) {
  const Ring& ring = element.ring();
  mpz_class q = 1;
  for (const Prime& prime : ring.primes()) q *= prime.p;
  const Secret<std::uint32_t> words = residues(element);
  std::vector<mpz_class> values(ring.n());
  for (std::size_t j = 0; j < ring.primes().size(); ++j) {
    const mpz_class p = ring.primes()[j].p;
    mpz_class unit = q / p;
    mpz_invert(unit.get_mpz_t(), unit.get_mpz_t(), p.get_mpz_t());
    unit *= q / p;
    for (std::size_t i = 0; i < ring.n(); ++i) values[i] += unit * words[j * ring.n() + i];
  }
  for (mpz_class& value : values) value = (value + q / 2) % q - q / 2;
  return values;
}

double width_of(CoeffsView element) {
  double sum = 0;
  for (const mpz_class& value : centred(element)) sum += value.get_d() * value.get_d();
  return std::sqrt(sum / static_cast<double>(element.ring().n()));
}

double noise_of(const Party& owner, const Packed& in, const Bytes& plaintext) {
  return width_of(phase(owner.secret_key, in) - owner.public_key.algebra().encode(plaintext));
}

double share_of_wrong_bits(const Bytes& a, const Bytes& b) {
  int wrong = 0;
  for (std::size_t i = 0; i < a.size(); ++i) wrong += std::popcount(static_cast<unsigned>(a[i] ^ b[i]));
  return wrong / (8 * static_cast<double>(a.size()));
}

// Returns the largest chi-square, with 15 degrees of freedom, of any four adjacent bits below `top`.
double worst_window(const std::vector<mpz_class>& values, unsigned top) {
  const double expected = static_cast<double>(values.size()) / 16;
  double worst = 0;
  for (unsigned shift = 0; shift + 4 <= top; ++shift) {
    std::array<double, 16> counts{};
    for (const mpz_class& value : values) ++counts.at(mpz_class((value >> shift) & 15).get_ui());
    double score = 0;
    for (const double count : counts) score += (count - expected) * (count - expected) / expected;
    worst = std::max(worst, score);
  }
  return worst;
}

Bytes cyclic_product(const Bytes& a, const Bytes& b) {
  const std::size_t n = 8 * a.size();
  const auto bit = [](const Bytes& of, std::size_t i) { return (of[i / 8] >> (i % 8)) & 1; };
  Bytes product(a.size());
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n && bit(a, i) != 0; ++j)
      product[(i + j) % n / 8] ^= static_cast<std::uint8_t>(bit(b, j) << ((i + j) % 8));
  }
  return product;
}

const Params& any_set(int number) {
  return number == 0 ? Params::flooded() : number == 1 ? Params::compact() : Params::gsw();
}

}  // namespace

TEST_CASE("the three sets are secure, and have their hop limits") {
  for (const int set : {0, 1, 2}) CHECK(lattice::security_bits(any_set(set).ring()) >= 128);
  CHECK(Params::key_noise().width() >= kSigma);
  CHECK(Params::flooded().hop_limit() == 56);
  CHECK(Params::compact().hop_limit() == 480);
  CHECK(Params::gsw().hop_limit() == 16);
}

TEST_CASE("a chain to the hop limit decrypts at every hop, with the formula's noise") {
  const Params& params = any_set(GENERATE(0, 1, 2));
  CAPTURE(params.name());
  const bool gsw = params.family() == Family::gsw;
  const auto n = static_cast<double>(params.ring().n());
  const double v = 2 * n * std::pow(kSigma, 4) + kSigma * kSigma;
  const double base = params.gadget().base();
  const double hop = (gsw ? 2 : 1) * static_cast<double>(params.k()) * n * v * base * base / 12 +
                     (params.flood_bits() != 0 ? 0x1p162 + 0x1p156 / 12 : 0);
  CHECK(params.hop_variance() == Approx(hop).epsilon(0.01));

  const Bytes plaintext = random_bytes(params.ring().n() / 8);
  Party owner(params, 0);
  const PackedBuffer ciphertext = owner.encrypted(plaintext);
  // Ring-GSW decrypts from the sum of two rows.
  const auto width_after = [&](unsigned hops) { return std::sqrt((gsw ? 2 : 1) * (v + hops * hop)); };
  CHECK(noise_of(owner, ciphertext, plaintext) == Approx(width_after(0)).epsilon(0.12));

  for (unsigned hops = 1; hops <= params.hop_limit(); ++hops) {
    CAPTURE(hops);
    Party next(params, hops);
    reencrypt(ciphertext, owner.to(next, 1000 + hops), ciphertext, seed(2000 + hops));
    REQUIRE(next.decrypted(ciphertext) == plaintext);
    REQUIRE(share_of_wrong_bits(owner.decrypted(ciphertext), plaintext) == Approx(0.5).margin(0.08));
    if (std::has_single_bit(hops) || hops == params.hop_limit())
      REQUIRE(noise_of(next, ciphertext, plaintext) == Approx(width_after(hops)).epsilon(0.12));
    owner = std::move(next);
  }
  if (!gsw) CHECK(params.ring().q() / 4 / noise_of(owner, ciphertext, plaintext) == Approx(17).epsilon(0.1));
}

TEST_CASE("the flood has its width, in its low bits too") {
  const Params& params = Params::flooded();
  const std::size_t n = params.ring().n();
  const Party ana(params, 1);
  const SwitchKey key = ana.to(Party(params, 2), 3);
  const Algebra& algebra = ana.public_key.algebra();
  const Coins coins(seed(4));
  // With the other coins fixed, two outputs differ by two floods and nothing else.
  const auto c0_under = [&](std::string_view flood) {
    const RowCoins own = RowCoins::from(coins);
    bv::Ciphertext in = bv::encrypt(ana.public_key, algebra.encode(random_bytes(n / 8)), n, own.at(1));
    return bv::reencrypt_flooding(key, std::move(in), n, own, coins.stream(flood)).c0;
  };
  const Coeffs difference = c0_under("one") - c0_under("another");
  CHECK(width_of(difference) == Approx(std::sqrt(2.0) * 0x1p81).epsilon(0.04));
  constexpr double kChiSquareLimit = 55;  // One window in a million exceeds it by chance.
  CHECK(worst_window(centred(difference), 81) < kChiSquareLimit);

  // A sampler that scales up a double has the width, but not the low bits.
  const Coeffs scaled = combine(std::array{std::int64_t{1} << 28U},
                                algebra.noise(Noise::gaussian(0x1p53), coins.stream("one"), 1));
  CHECK(width_of(scaled) == Approx(0x1p81).epsilon(0.04));
  CHECK(worst_window(centred(scaled), 81) > kChiSquareLimit);
}

TEST_CASE("the flood is a Gaussian plus a uniform term of 78 bits, on each back end") {
  const Params& params = Params::flooded();
  const std::size_t n = params.ring().n();
  const auto backend = GENERATE(true, false) ? open_cpu(1) : open_reference();
  const Party ana(params, 1, *backend);
  const SwitchKey key = ana.to(Party(params, 2, *backend), 3);
  const Algebra& algebra = ana.public_key.algebra();
  const Coins coins(seed(4));
  const RowCoins own = RowCoins::from(coins);
  const Stream flood = coins.stream("flood");
  // A hop of (0, 0) gives only what the hop adds, of which all but the uniform term is taken off again.
  const auto zero = [&] { return algebra.zeros<Form::coeff>(2); };
  const Coeffs uniform = bv::reencrypt_flooding(key, {zero(), zero()}, n, own, flood).c0 -
                         bv::encrypt(key.recipient, zero(), n, own).c0 -
                         algebra.noise(params.flood(), flood, 2);
  CHECK((residues(uniform[0]) != residues(uniform[1])));
  const std::vector<mpz_class> values = centred(uniform[1]);
  const mpz_class half = mpz_class(1) << 77;
  CHECK(std::ranges::all_of(values, [&](const mpz_class& value) { return value >= -half && value < half; }));
  CHECK(width_of(uniform[1]) == Approx(0x1p78 / std::sqrt(12.0)).epsilon(0.03));
  CHECK(worst_window(values, 78) < 55);

  CHECK(params.hop_variance() / (params.flood().width() * params.flood().width()) == Approx(1 + 1.0 / 768));
}

TEST_CASE("no two flooded re-encryptions of one input are alike, within a batch either") {
  const Params& params = Params::flooded();
  const Party ana(params, 1);
  const Party bo(params, 2);
  const SwitchKey key = ana.to(bo, 3);
  const Bytes plaintext = random_bytes(params.ring().n() / 8);
  const PackedBuffer one = ana.encrypted(plaintext);
  constexpr std::size_t kCopies = 12;  // They fill more than one slice.
  const PackedBuffer all(cpu(), params, kCopies + 1, one.length);
  for (std::size_t i = 0; i < kCopies; ++i) {
    std::ranges::copy(one.c0, all.slice(i, 1).c0.begin());
    std::ranges::copy(one.c1, all.slice(i, 1).c1.begin());
  }
  reencrypt(all.slice(0, kCopies), key, all.slice(0, kCopies), seed(4));
  reencrypt(all.slice(kCopies, 1), key, one, seed(5));

  const Coeffs phases = phase(bo.secret_key, all);
  for (std::size_t i = 1; i < all.count; ++i) {
    CHECK(bo.decrypted(all.slice(i, 1)) == plaintext);
    CHECK_FALSE(same_bytes(all.slice(i, 1).c1, all.slice(0, 1).c1));
    CHECK(width_of(Coeffs(phases[i]) - phases[0]) > 0x1p81);
  }
}

TEST_CASE("a BV re-encryption key is fresh encryptions of s g_i, so public values do not give s") {
  const Params& params = Params::compact();
  const Party ana(params, 1);
  const Party bo(params, 2);
  const Ntt matrix = ana.to(bo, 3).matrix;
  const std::size_t k = params.k();
  const Coeffs noise = to_coeff(matrix.slice(k, k) * bo.secret_key.s() + matrix.slice(0, k) -
                                ana.secret_key.s() * bo.public_key.algebra().gadget_row(params.gadget()));
  for (std::size_t i = 0; i < k; ++i)
    CHECK(width_of(noise[i]) == Approx(std::sqrt(params.fresh_variance())).epsilon(0.15));

  // With g_0 = 1, the paper's key less the recipient's published element is s, which is short.
  const auto less_published = [&](NttView row) { return width_of(to_coeff(Ntt(row) - bo.public_key.b())); };
  CHECK(less_published(matrix[0]) == Approx(params.ring().q() / std::sqrt(12.0)).epsilon(0.1));
  CHECK(less_published(Ntt(bo.public_key.b()) + ana.secret_key.s()) < 2 * kSigma);
}

// This test holds the layout of the key's matrix to the specification.
TEST_CASE("a Ring-GSW re-encryption key has its rows where the format puts them") {
  const Params& params = Params::gsw();
  const Party ana(params, 1);
  const Party bo(params, 2);
  const Ntt matrix = ana.to(bo, 3).matrix;
  const std::size_t k = params.k();
  const Ntt g = bo.public_key.algebra().gadget_row(params.gadget());
  const Ntt u_bottom = bo.secret_key.s() * g;
  const Ntt expected = join<Form::ntt>({g, u_bottom, ana.secret_key.s() * g, ana.secret_key.s() * u_bottom});
  for (std::size_t row = 0; row < 4 * k; ++row) {
    const std::size_t c0 = row / k * 2 * k + row % k;
    const Coeffs noise = to_coeff(matrix[c0 + k] * bo.secret_key.s() + matrix[c0] - expected[row]);
    CHECK(width_of(noise) == Approx(2 * std::sqrt(params.fresh_variance())).epsilon(0.15));
  }
}

TEST_CASE("Ring-GSW multiplies after its last hop, within the tracked noise") {
  const Params& params = Params::gsw();
  const std::size_t size = params.ring().n() / 8;
  const Party ana(params, 1);
  const Party bo(params, 2);
  // Staying under one secret, and a plaintext of ones, are the worst cases.
  const bool worst = GENERATE(false, true);
  const Party& other = worst ? ana : bo;
  const std::array keys{ana.to(other, 3), other.to(ana, 4)};
  const Bytes x = random_bytes(size);
  const Bytes y = worst ? Bytes(size, 0xff) : random_bytes(size, 1);
  const PackedBuffer left = ana.encrypted(x);
  const PackedBuffer right = ana.encrypted(y);
  GswNoise bound = GswNoise::fresh(params);
  for (unsigned hop = 0; hop < params.hop_limit(); ++hop) {
    reencrypt(left, keys.at(hop % 2), left, seed(5));
    reencrypt(right, keys.at(hop % 2), right, seed(6));
    bound = bound.after_hop(params);
  }
  const PackedBuffer product(cpu(), params, 1, left.length);
  multiply(product, cpu(), params, left, right);
  const Bytes expected = cyclic_product(x, y);
  CHECK(ana.decrypted(product) == expected);
  const double ratio =
      noise_of(ana, product, expected) / std::sqrt(2.0) / GswNoise::product(params, bound, bound).top;
  CAPTURE(worst);
  CHECK(ratio > 0.7);
  CHECK(ratio < 1.1);
}

TEST_CASE("back ends and slices do not change a bit") {
  const Params& params = any_set(GENERATE(0, 1, 2));
  const std::size_t count = params.name() == "compact" ? 70 : params.name() == "flooded" ? 6 : 2;
  const Bytes plaintexts = random_bytes(32 * count);
  const auto run = [&](Backend& backend) {
    const Party ana(params, 1, backend);
    const Party bo(params, 2, backend);
    const PackedBuffer batch = ana.encrypted(plaintexts, count);
    reencrypt(batch, ana.to(bo, 3), batch, seed(4));
    CHECK(bo.decrypted(batch) == plaintexts);
    return bytes_in(batch);
  };
  CHECK((run(*open_reference()) == run(*open_cpu(2))));
}

}  // namespace latcrypt::pre
