#include "core/lattice.hpp"

#include <bit>
#include <cerrno>
#include <mutex>
#include <set>

#include "lattice/security.hpp"
#include "ring/modulus_primes.hpp"

namespace latcrypt::api {

using file::Value;

namespace {

constexpr std::size_t kMostRingsOnTrust = 16;
constexpr std::size_t kLargestSetupDegree = 8192;

std::vector<std::uint32_t> stored_primes(const Value& params) {
  std::vector<std::uint32_t> primes;
  for (const Value& prime : params["primes"].items()) {
    primes.push_back(static_cast<std::uint32_t>(prime.number(2, UINT32_MAX)));
  }
  return primes;
}

// A ring's tables are kept for the life of the process. Files could name rings without end, while setup has
// one for each degree and size of modulus.
const Ring& ring_within_budget(std::size_t n, const std::vector<std::uint32_t>& primes, unsigned bits) {
  using Rings = std::set<std::pair<std::size_t, std::vector<std::uint32_t>>>;
  static std::mutex mutex;
  static Rings& met = *new Rings;  // Never destroyed, like the rings.
  const std::lock_guard lock(mutex);
  if (met.size() >= kMostRingsOnTrust && !met.contains({n, primes}) &&
      (n > kLargestSetupDegree || primes != modulus_primes(n, bits))) {
    throw Error(Cause::system,
                "a file names a ring that setup does not make, and this process has met over 16 rings",
                ENOMEM);
  }
  const Ring& ring = Ring::get(n, primes);
  met.emplace(n, primes);
  return ring;
}

}  // namespace

Value ring_params(const Ring& ring) {
  const std::vector<std::uint32_t> primes = ring.prime_values();
  return Value::object(
      {{"n", ring.n()}, {"log_q", ring.log_q()}, {"primes", Value::list({primes.begin(), primes.end()})}});
}

const Ring& ring_of(const Value& params) {
  const std::size_t n = params["n"].number(kMinDegree, kMaxDegree);
  const std::vector<std::uint32_t> primes = stored_primes(params);
  if (primes.empty()) params["primes"].refuse();
  unsigned bits = 0;
  for (const std::uint32_t prime : primes) bits += static_cast<unsigned>(std::bit_width(prime));
  if (bits - primes.size() > lattice::largest_log_q(n)) {
    throw Error(Cause::request, "the parameters give less than 128 bits of security");
  }
  return ring_within_budget(n, primes, bits);
}

Value with_security(Value params) {
  const Ring& ring = Ring::get(params["n"].number(kMinDegree, kMaxDegree), stored_primes(params));
  return params.set("security_bits", lattice::security_bits(ring));
}

Digest authority_id(std::string_view scheme, const Value& params, ByteView lattice_key, ByteView layout) {
  return Transcript("latcrypt authority")
      .add(scheme)
      .add(params.canonical())
      .add(lattice_key)
      .add(layout)
      .digest();
}

double transforms_of(const Ring& ring) { return static_cast<double>(ring.words()) / 2048; }

}  // namespace latcrypt::api
