#include "api/lattice.hpp"

#include <bit>

#include "lattice/security.hpp"

namespace latcrypt::api {

using file::Value;

Value ring_params(const Ring& ring) {
  const std::vector<std::uint32_t> primes = ring.prime_values();
  return Value::object(
      {{"n", ring.n()}, {"log_q", ring.log_q()}, {"primes", Value::list({primes.begin(), primes.end()})}});
}

const Ring& ring_of(const Value& params) {
  std::vector<std::uint32_t> primes;
  for (const Value& prime : params["primes"].items()) {
    primes.push_back(static_cast<std::uint32_t>(prime.number(2, UINT32_MAX)));
  }
  // A ring's tables are kept for the life of the process, so one that cannot be secure gets none.
  const std::size_t n = params["n"].number(kMinDegree, kMaxDegree);
  std::size_t least_log_q = 0;
  for (const std::uint32_t prime : primes) least_log_q += static_cast<std::size_t>(std::bit_width(prime)) - 1;
  if (least_log_q > lattice::largest_log_q(n)) {
    throw Error(Cause::request, "the parameters give less than 128 bits of security");
  }
  return Ring::get(n, primes);
}

Value with_security(Value params) {
  return params.set("security_bits", lattice::security_bits(ring_of(params)));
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
