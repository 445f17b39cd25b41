#pragma once

#include <cstddef>

#include "lattice/compact_trapdoor.hpp"
#include "ring/packing.hpp"

namespace latcrypt::compact {

/// Params is one of three sets, each named by the longest path on which it decrypts. It is cheap to copy.
class Params {
 public:
  static constexpr std::size_t kLongestPath = 1088;
  /// A schema's set leaves room on a path for this many tests of text and tags.
  static constexpr std::size_t kSpareTests = 23;

  /// Returns the smallest set that allows so many edges on a path. Throws Cause::request past kLongestPath.
  static Params for_path(std::size_t edges);
  /// Returns the set for a schema of so many four-bit wires, a holder's edge and kSpareTests.
  static Params for_schema(std::size_t wires) { return for_path(wires + 1 + kSpareTests); }
  /// Returns the set that a file names. Throws Cause::damaged unless `path` is 64, 256 or 1088.
  static Params named(std::size_t path);

  [[nodiscard]] std::size_t path() const { return set_->path; }
  [[nodiscard]] const Ring& ring() const { return *ring_; }
  [[nodiscard]] lattice::CompactWidths widths() const { return lattice::CompactWidths::of(*ring_); }
  /// The lattice estimator gives this many bits against the best known classical attack.
  [[nodiscard]] unsigned security_bits() const { return set_->security_bits; }
  /// Returns q / 4 over the width of the decryption noise, on a path of so many edges.
  [[nodiscard]] double margin(std::size_t edges) const;
  [[nodiscard]] double margin() const { return margin(path()); }

  /// These say how a s is rounded; a' s and each wire; and the coefficients of u s that carry the seed.
  [[nodiscard]] Packing a_packing() const { return Packing::rounded(*ring_, ring_->n(), set_->a_drop); }
  [[nodiscard]] Packing wire_packing() const { return Packing::rounded(*ring_, ring_->n(), set_->wire_drop); }
  [[nodiscard]] Packing u_packing() const { return Packing::rounded(*ring_, 8 * Seed::kSize, 0); }
  /// A key's coefficients take this many bits, which hold more than eight widths on either side of zero.
  [[nodiscard]] unsigned wide_bits() const { return set_->wide_bits; }
  [[nodiscard]] unsigned narrow_bits() const { return set_->narrow_bits; }

  [[nodiscard]] std::size_t public_key_bytes() const { return Seed::kSize + Packing(*ring_).bytes(); }
  [[nodiscard]] std::size_t head_bytes() const {
    return a_packing().bytes() + wire_bytes() + u_packing().bytes();
  }
  [[nodiscard]] std::size_t wire_bytes() const { return wire_packing().bytes(); }
  [[nodiscard]] std::size_t edge_bytes() const { return ring_->n() / 8 * (wide_bits() + 2 * narrow_bits()); }

  bool operator==(const Params&) const = default;

 private:
  struct Set {
    std::size_t path;
    std::uint32_t p;
    std::uint32_t q_over_p;
    unsigned wire_drop;
    unsigned a_drop;
    unsigned wide_bits;
    unsigned narrow_bits;
    unsigned security_bits;
  };

  explicit Params(const Set& set);

  const Set* set_;
  const Ring* ring_;
};

}  // namespace latcrypt::compact
