#pragma once

#include <cstddef>

#include "ring/ring.hpp"

namespace latcrypt::lattice {

/// Every key that is written or read has at least this much.
inline constexpr unsigned kSecurityBits = 128;
/// The margin is q / 4 over the decryption noise. At 17 a Gaussian tail puts a failure below 2^-128.
inline constexpr double kLeastMargin = 17;

/// Returns the largest log q at which RLWE of degree n, with errors of width kSigma, keeps kSecurityBits; 0
/// if n is too small.
unsigned largest_log_q(std::size_t n);

/// Returns the best level that the ring is known to reach against the best known classical attack, from a
/// table of the lattice estimator's results: 128, 192 or 256 bits, or 0 if it is below all three.
unsigned security_bits(const Ring& ring);

}  // namespace latcrypt::lattice
