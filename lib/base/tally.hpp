#pragma once

#include <atomic>
#include <cstdint>

/// Running totals of the costly work that does not pass through a Backend, for the benchmarks' floors.
namespace latcrypt::tally {

inline std::atomic<std::uint64_t> hashed_bytes{0};
/// Gaussians around a given centre, as the trapdoor draws them.
inline std::atomic<std::uint64_t> shifted_samples{0};
/// Coefficients that went through the trapdoor's floating-point transform.
inline std::atomic<std::uint64_t> real_coefficients{0};

}  // namespace latcrypt::tally
