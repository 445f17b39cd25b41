#include "compact_math/params.hpp"

#include <array>
#include <cmath>
#include <string>

#include "latcrypt/error.hpp"

namespace latcrypt::compact {

Params::Params(const Set& set) : set_(&set), ring_(&Ring::get(2048, {set.p, set.q_over_p})) {}

Params Params::for_path(std::size_t edges) {
  static constexpr std::array<Set, 3> kSets{{{64, 858898433, 40961, 14, 4, 31, 21, 161},
                                             {256, 1073692673, 65537, 13, 3, 31, 22, 157},
                                             {kLongestPath, 1041166337, 270337, 11, 0, 33, 24, 149}}};
  for (const Set& set : kSets) {
    if (edges <= set.path) return Params(set);
  }
  throw Error(Cause::request, "a path of " + std::to_string(edges) + " edges is too long: the limit is " +
                                  std::to_string(kLongestPath));
}

Params Params::named(std::size_t path) {
  if (path > kLongestPath || for_path(path).path() != path)
    throw Error(Cause::damaged, "it is damaged: it names no known parameter set");
  return for_path(path);
}

// An edge adds s times its first polynomial and its remainder, and each stored polynomial times an error.
double Params::margin(std::size_t edges) const {
  const auto square = [](double x) { return x * x; };
  const auto error = [&](unsigned drop) {
    return square(kSigma) + std::ldexp(1, static_cast<int>(2 * drop)) / 12;
  };
  const lattice::CompactWidths key = widths();
  const double unsent = square(kSigma) * (square(key.wide) + square(set_->p) / 12);
  const double sent =
      square(key.wide) * error(set_->a_drop) + 2 * square(key.narrow) * error(set_->wire_drop);
  return ring_->q() / 4 / std::sqrt(static_cast<double>(edges * ring_->n()) * (unsent + sent));
}

}  // namespace latcrypt::compact
