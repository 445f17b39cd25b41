#include "ring/ring.hpp"

#include <gmpxx.h>

#include <algorithm>
#include <bit>
#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>

#include "latcrypt/error.hpp"

namespace latcrypt {
namespace {

void check_parameters(std::size_t n, const std::vector<std::uint32_t>& primes) {
  if (n < kMinDegree || n > kMaxDegree || !std::has_single_bit(n)) {
    throw Error(Cause::request, "the ring degree " + std::to_string(n) + " is not a power of two up to " +
                                    std::to_string(kMaxDegree));
  }
  if (primes.empty() || primes.size() > kMaxPrimes) {
    throw Error(Cause::request, "a modulus has 1 to " + std::to_string(kMaxPrimes) + " primes");
  }
  for (const std::uint32_t p : primes) {
    if (!is_transform_prime(p, n) || std::ranges::count(primes, p) != 1) {
      throw Error(Cause::request,
                  std::to_string(p) + " is repeated, or is not a prime below 2^30 that is 1 modulo 2n");
    }
  }
}

mpz_class product(const std::vector<std::uint32_t>& primes) {
  mpz_class q = 1;
  for (const std::uint32_t p : primes) q *= p;
  return q;
}

}  // namespace

const Ring& Ring::get(std::size_t n, const std::vector<std::uint32_t>& primes) {
  using Rings = std::map<std::pair<std::size_t, std::vector<std::uint32_t>>, std::unique_ptr<const Ring>>;
  static std::mutex mutex;
  static Rings& rings = *new Rings;  // It is never destroyed, since static objects may hold keys.
  const std::lock_guard lock(mutex);
  if (const auto known = rings.find({n, primes}); known != rings.end()) return *known->second;
  check_parameters(n, primes);
  return *(rings[{n, primes}] = std::unique_ptr<const Ring>(new Ring(n, primes)));
}

Ring::Ring(std::size_t n, const std::vector<std::uint32_t>& primes)
    : garner_(kMaxPrimes * kMaxPrimes),
      log_q_(static_cast<unsigned>(mpz_sizeinbase(product(primes).get_mpz_t(), 2))) {
  for (std::size_t j = 0; j < primes.size(); ++j) {
    const Prime& prime = primes_.emplace_back(primes[j], n);
    for (std::size_t i = 0; i < j; ++i) garner_[j * kMaxPrimes + i] = prime.invert(primes[i]);
  }
}

std::vector<std::uint32_t> Ring::prime_values() const {
  std::vector<std::uint32_t> values(primes_.size());
  std::ranges::transform(primes_, values.begin(), &Prime::p);
  return values;
}

double Ring::q() const {
  double q = 1;
  for (const Prime& prime : primes_) q *= prime.p;
  return q;
}

std::uint64_t Ring::narrow_q() const {
  if (!narrow()) throw std::logic_error("q does not fit one word");
  return std::uint64_t{primes_[0].p} * (primes_.size() == 2 ? primes_[1].p : 1);
}

Residues Ring::q_over(std::uint64_t divisor) const {
  const mpz_class scale = product(prime_values()) / divisor;
  Residues residues;
  for (const Prime& prime : primes_) {
    residues.push_back(static_cast<std::uint32_t>(mpz_fdiv_ui(scale.get_mpz_t(), prime.p)));
  }
  return residues;
}

void Ring::lift(std::span<const std::uint32_t> element, std::span<std::int64_t> out) const {
  const std::uint64_t q = narrow_q();
  const std::uint64_t low_prime = primes_[0].p;
  const Modulus high = primes_.back();
  const std::uint64_t inverse = garner(0, 1);
  const std::size_t degree = n();
  if (primes_.size() == 1) {
    for (std::size_t i = 0; i < out.size(); ++i)
      out[i] = static_cast<std::int32_t>(element[i] - (high.p & (0 - ((high.p / 2 - element[i]) >> 31U))));
    return;
  }
  for (std::size_t i = 0; i < out.size(); ++i) {
    std::uint64_t x = element[i];
    x += low_prime * high.reduce(element[degree + i] * inverse + x * (high.p - inverse));
    out[i] = static_cast<std::int64_t>(x - (q & (0 - ((q / 2 - x) >> 63U))));
  }
}

}  // namespace latcrypt
