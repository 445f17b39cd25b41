#include "compact_files/params.hpp"

#include <string>

#include "core/lattice.hpp"

namespace latcrypt::compact::files {

file::Value params_value(const Params& params) {
  return api::ring_params(params.ring()).set("path", params.path());
}

Params read_params(const file::Value& stored) {
  const auto read = [](const file::Value& params) {
    return Params::named(params["path"].number(1, Params::kLongestPath));
  };
  return api::stored_params(stored, read, params_value);
}

Params params_for_schema(std::size_t wires) {
  constexpr std::size_t kMost = Params::kLongestPath - 1 - Params::kSpareTests;
  if (wires > kMost) {
    throw Error(Cause::request, "the schema takes " + std::to_string(wires) +
                                    " wires of four bits, but kpabe-compact allows " + std::to_string(kMost) +
                                    "; put small attributes next to each other, or use kpabe");
  }
  return Params::for_schema(wires);
}

// An element has two primes. Hashing, sampling and packing it each cost about as much as its transform.
double wires_work(std::size_t wires) { return static_cast<double>(8 * (wires + 3)); }

// The sampler always runs on the CPU, so only an edge's products count.
double edges_work(std::size_t edges) { return static_cast<double>(16 * edges); }

}  // namespace latcrypt::compact::files
