#pragma once

#include <string>
#include <string_view>

#include "base/hash.hpp"
#include "file/value.hpp"
#include "latcrypt/error.hpp"
#include "ring/ring.hpp"

// What every scheme's "params" and ids have in common.
namespace latcrypt::api {

/// The fields n, log_q and primes, to which a scheme adds its own.
file::Value ring_params(const Ring& ring);
/// Throws Cause::request or Cause::damaged; call it inside stored_params(). After 16 rings, one that
/// setup would not choose gives Cause::system.
const Ring& ring_of(const file::Value& params);

/// Returns read(stored), the scheme's checked parameters. Throws Cause::damaged if the scheme refuses them,
/// or if write() does not give `stored` back, which leaves no room for a field that is wrong or unknown.
template <class Read, class Write>
auto stored_params(const file::Value& stored, const Read& read, const Write& write) {
  try {
    auto params = read(stored);
    if (write(params).canonical() != stored.canonical()) stored.refuse();
    return params;
  } catch (const Error& error) {
    if (error.cause() != Cause::request) throw;
    throw Error(Cause::damaged, std::string("damaged: ") + error.what());
  }
}

/// Checked parameters, and the security_bits that they reach.
file::Value with_security(file::Value params);

/// The id that an authority's files bind to. `layout` is the schema's, or empty.
Digest authority_id(std::string_view scheme, const file::Value& params, ByteView lattice_key,
                    ByteView layout);

/// How many transforms of 2,048 words one element takes.
double transforms_of(const Ring& ring);

}  // namespace latcrypt::api
