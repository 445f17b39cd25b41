#pragma once

#include <cstdint>

namespace latcrypt {

/// Ordinary errors and trapdoors have this width. Every width in this library is a standard deviation.
inline constexpr double kSigma = 3.19;

/// A Noise is a distribution on the integers with centre 0. Decryption repeats these samples, so their bits
/// are part of the file format: see formats/spec/lattice.md.
struct Noise {
  enum class Kind : std::uint8_t { binomial, gaussian };

  /// The centred binomial has variance 10.5, just above kSigma^2, and is the cheap choice for ordinary
  /// errors.
  static Noise binomial() { return {Kind::binomial, 0, 1, 0}; }
  /// Returns a rounded Gaussian of at least this width, from 1 to 2^120. Past 2^20 it is a sum of several.
  static Noise gaussian(double width);

  /// Returns the standard deviation that the samples really have.
  [[nodiscard]] double width() const;

  Kind kind;
  std::uint32_t scale;  ///< 2^11 sqrt(2) times the width of one base sample
  unsigned levels;      ///< A sample is the sum of base sample l times 2^(l shift), for l below `levels`.
  unsigned shift;
};

}  // namespace latcrypt
