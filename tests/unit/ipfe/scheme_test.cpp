#include <catch2/catch.hpp>
#include <cmath>
#include <numeric>
#include <random>

#include "backend/open.hpp"
#include "ipfe/decrypt.hpp"
#include "ipfe/encryptor.hpp"
#include "ipfe/keys.hpp"
#include "ipfe/rank.hpp"
#include "lattice/security.hpp"
#include "support/checks.hpp"

namespace latcrypt::ipfe {
namespace {

using Integers = std::vector<std::int64_t>;
using test::failure_of;
using test::seed;

Params params_for(const Bounds& bounds) { return Params::smallest_for(bounds).value(); }

Integers random_within(std::size_t count, std::uint64_t bound) {
  std::mt19937_64 generator(count);
  Integers values(count);
  for (std::int64_t& value : values) value = static_cast<std::int64_t>(generator() % (2 * bound + 1) - bound);
  return values;
}

struct Lab {
  Lab(const Bounds& bounds, std::unique_ptr<Backend> opened = open_cpu(2))
      : backend(std::move(opened)), params(params_for(bounds)), public_key(params.key_bytes(bounds.length)) {
    make_public_key(public_key, *backend, params, seed(1));
    encryptor.emplace(*backend, params, public_seed_of(seed(1)), public_key);
  }

  [[nodiscard]] Bytes encrypt(const Integers& columns) const {
    Bytes bytes(params.ciphertext_bytes(columns.size() / params.length()));
    encryptor->encrypt(bytes, columns, seed(2));
    return bytes;
  }

  [[nodiscard]] Ntt keys_for(const Integers& vectors, unsigned master = 1) const {
    Bytes bytes(params.key_bytes(vectors.size() / params.length()));
    make_vector_keys(bytes, *backend, params, seed(master), vectors);
    return Algebra(*backend, params.ring()).unpack<Form::ntt>(bytes);
  }

  [[nodiscard]] Integers products(const Integers& columns, const Integers& vectors,
                                  unsigned master = 1) const {
    const Ntt keys = keys_for(vectors, master);
    const Bytes bytes = encrypt(columns);
    const Ciphertext ciphertext(*backend, params, bytes, columns.size() / params.length());
    const Secret<std::int64_t> found = ciphertext.products({vectors, keys});
    return {found.begin(), found.end()};
  }

  [[nodiscard]] Integers clear_products(const Integers& columns, const Integers& vectors) const {
    const std::size_t length = params.length();
    const std::size_t rows = columns.size() / length;
    Integers sums(vectors.size() / length * rows);
    for (std::size_t i = 0; i < vectors.size(); ++i) {
      for (std::size_t row = 0; row < rows; ++row)
        sums[i / length * rows + row] += vectors[i] * columns[i % length * rows + row];
    }
    return sums;
  }

  // The root mean square of the coefficients, each taken in (-q/2, q/2).
  [[nodiscard]] double width_of(CoeffsView noise) const {
    constexpr std::uint64_t kFine = std::uint64_t{1} << 62U;
    const Secret<std::uint64_t> values = round_to(kFine, noise, noise.ring().n());
    double sum = 0;
    for (const std::uint64_t value : values)
      sum += std::pow(static_cast<double>(std::min(value, kFine - value)), 2);
    return std::sqrt(sum / static_cast<double>(values.size())) * params.ring().q() / kFine;
  }

  std::unique_ptr<Backend> backend;
  Params params;
  Bytes public_key;
  std::optional<Encryptor> encryptor;
};

}  // namespace

TEST_CASE("parameters are the least that are secure and exact") {
  const auto [bounds, n, log_q] =
      GENERATE(Catch::Generators::table<Bounds, std::size_t, unsigned>({{{785, 4, 16}, 4096, 79},
                                                                        {{123, 1, 32767}, 4096, 87},
                                                                        {{13, 32767, 32767}, 8192, 124},
                                                                        {{1, 1, 1}, 2048, 37}}));
  const Params params = params_for(bounds);
  CHECK(params.ring().n() == n);
  CHECK(params.ring().log_q() == log_q);
  CHECK(lattice::security_bits(params.ring()) >= 128);
  CHECK_FALSE(failure_of([&] { Params::checked(params.ring(), params.bounds()); }));
}

TEST_CASE("one row at the paper's medium size is under 60 kB") {
  CHECK(params_for({785, 4, 16}).ciphertext_bytes(1) < 52'000);
}

TEST_CASE("parameters that are insecure, inexact or too large are refused") {
  const Ring& ring = params_for({785, 4, 16}).ring();
  CHECK(failure_of([&] { Params::checked(ring, {785, 4, 32}); }) == Cause::request);
  CHECK(failure_of([&] {
          Params::checked(Ring::get(2048, ring.prime_values()), {1, 1, 1});
        }) == Cause::request);
  CHECK(Params::smallest_for({4096, 1'000'000, 1'000'000}));
  CHECK_FALSE(Params::smallest_for({0, 1, 1}));
  CHECK_FALSE(Params::smallest_for({2, 1U << 30U, 1U << 30U}));
  CHECK_FALSE(Params::smallest_for({1'000'000, 1, 1}));
}

TEST_CASE("products are exact at the extremes of the bounds") {
  const Bounds bounds = GENERATE(Bounds{1, 1, 1}, Bounds{785, 4, 16}, Bounds{13, 32767, 32767},
                                 Bounds{2, Params::kMaxX, 4095}, Bounds{1, 1, (std::uint64_t{1} << 61U) - 1});
  CAPTURE(bounds.length, bounds.x, bounds.y);
  const Lab lab(bounds);
  const auto x = static_cast<std::int64_t>(bounds.x);
  const auto y = static_cast<std::int64_t>(bounds.y);
  Integers columns;
  for (std::size_t i = 0; i < bounds.length; ++i) columns.insert(columns.end(), {x, -x, 0});
  Integers vectors;
  for (const std::int64_t entry : {y, -y, std::int64_t{0}})
    vectors.insert(vectors.end(), bounds.length, entry);
  const std::int64_t top = static_cast<std::int64_t>(bounds.length) * x * y;
  CHECK(lab.products(columns, vectors) == Integers{top, -top, 0, -top, top, 0, 0, 0, 0});
}

TEST_CASE("every key meets every row, for any number of rows") {
  const Lab lab({37, 100, 1000});
  const Integers vectors = random_within(std::size_t{45} * 37, 1000);
  for (const std::size_t rows : {1U, 2U, 8U, 9U, 100U, 2049U, 4096U}) {
    CAPTURE(rows);
    const Integers columns = random_within(rows * 37, 100);
    const bool exact = lab.products(columns, vectors) == lab.clear_products(columns, vectors);
    CHECK(exact);
  }
  const Integers row = random_within(37, 100);
  CHECK(lab.products(row, vectors, /*master=*/3) != lab.clear_products(row, vectors));
}

TEST_CASE("every back end gives the same bits for one row") {
  const Lab cpu({20, 5, 9});
  const Lab reference({20, 5, 9}, open_reference());
  const Integers row = random_within(20, 5);
  const bool same = cpu.public_key == reference.public_key && cpu.encrypt(row) == reference.encrypt(row);
  CHECK(same);
  CHECK(reference.products(row, row) == cpu.clear_products(row, row));
}

TEST_CASE("the noise has the width of its formula, and leaves a margin of 14") {
  const Bounds bounds = GENERATE(Bounds{64, 2, 2}, Bounds{785, 4, 16});
  const Lab lab(bounds);
  const std::size_t rows = lab.params.ring().n();
  const auto n = static_cast<double>(rows);
  const auto length = static_cast<double>(bounds.length);
  const double key = 2 * std::sqrt(length) * static_cast<double>(bounds.x) * 3.19;
  const double head = std::sqrt(256 * (length + 2)) * n * 3.19 * key;
  const double expected =
      std::sqrt(length) * static_cast<double>(bounds.y) * head * std::sqrt(2 * n * key * key + 2);

  const Integers vector(bounds.length, static_cast<std::int64_t>(bounds.y));
  const Ntt keys = lab.keys_for(vector);
  const Bytes bytes = lab.encrypt(Integers(rows * bounds.length));
  const Ciphertext zeros(*lab.backend, lab.params, bytes, rows);
  const double measured = lab.width_of(zeros.phases({vector, keys}));
  // Without e_i or without f_0, it would be 29% less.
  CHECK(measured == Approx(expected).epsilon(0.06));
  CHECK(lab.params.ring().q() / 2 / static_cast<double>(lab.params.plaintext_modulus()) > 14 * measured);
}

// The f_i are too narrow to show in a product, so they are measured on their own.
TEST_CASE("each ct_i has noise of its own") {
  const Lab lab({2, 3, 3});
  const Algebra algebra(*lab.backend, lab.params.ring());
  const Bytes bytes = lab.encrypt(Integers(2 * lab.params.ring().n()));
  const Ntt r = to_ntt(algebra.noise(lab.params.head_noise(), Coins(seed(2)).stream("r"), 1));
  Coeffs f = algebra.unpack<Form::coeff>(ByteView(bytes).subspan(lab.params.key_bytes(1))) -
             to_coeff(algebra.unpack<Form::ntt>(lab.public_key) * r);
  const double expected = std::sqrt(2) * lab.params.head_noise().width();
  CHECK(lab.width_of(f) == Approx(expected).epsilon(0.05));
  CHECK(lab.width_of(Coeffs(f[0]) - f[1]) == Approx(std::sqrt(2) * expected).epsilon(0.05));
}

TEST_CASE("the rank counts independent vectors") {
  CHECK(rank_of(Integers{0, 0, 0}, 3) == 0);
  CHECK(rank_of(Integers{1, 2, 3, -2, -4, -6}, 3) == 1);
  CHECK(rank_of(Integers{0, 2, 3, 4, 5, 6, 4, 3, 3, 8, 8, 9}, 3) == 2);
  CHECK(rank_of(Integers{1'000'000'000'000, 1'000'000'000'001, 999'999'999'999, 1'000'000'000'000}, 2) == 2);
  CHECK(rank_of(random_within(std::size_t{30} * 50, 5), 50) == 30);
  CHECK(rank_of(random_within(std::size_t{80} * 50, 5), 50) == 50);
}

}  // namespace latcrypt::ipfe
