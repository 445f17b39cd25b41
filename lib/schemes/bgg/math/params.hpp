#pragma once

#include <cstddef>

#include "backend/noise.hpp"
#include "ring/gadget.hpp"
#include "ring/packing.hpp"

namespace latcrypt::bgg {

/// The ring, the gadget and the widths for a number of wires. The widths follow the selective-security
/// reduction.
class Params {
 public:
  /// Padding may spread 4,096 attribute bits over more than 1,024 wires.
  static constexpr std::size_t kMaxWires = 2048;

  /// The default: the largest base up to 2^7 whose margin is at least 20.
  static Params for_wires(std::size_t wires);

  /// From stored values. Throws Cause::request unless they are secure, and decrypt reliably on the longest
  /// path.
  Params(const Ring& ring, unsigned base_bits, std::size_t wires);

  [[nodiscard]] const Ring& ring() const { return gadget_.ring(); }
  [[nodiscard]] const Gadget& gadget() const { return gadget_; }
  [[nodiscard]] std::size_t k() const { return gadget_.k(); }
  [[nodiscard]] std::size_t wires() const { return wires_; }

  /// The widths of the two halves of a key, and of the errors on a wire.
  [[nodiscard]] double key_a_width() const;
  [[nodiscard]] double key_b_width() const;
  [[nodiscard]] double wire_width() const;
  /// The low bits of a wire, which hold only noise and are not sent.
  [[nodiscard]] unsigned dropped_bits() const;
  /// The width of the noise in C_f after a path of so many nodes.
  [[nodiscard]] double evaluated_width(std::size_t nodes) const;
  /// q / 4 over the decryption noise on such a path.
  [[nodiscard]] double margin(std::size_t nodes) const;

  [[nodiscard]] Packing wire_packing() const { return {ring(), ring().n(), dropped_bits()}; }
  [[nodiscard]] Packing message_packing() const { return {ring(), 256}; }

  // Sizes in bytes.
  /// A row of k elements: the tail of A, B_f, a row of a plan, or C_f.
  [[nodiscard]] std::size_t row_bytes() const { return Packing(ring()).bytes(k()); }
  /// C_A then c_1.
  [[nodiscard]] std::size_t head_bytes() const {
    return Packing(ring()).bytes(k() + 2) + message_packing().bytes();
  }
  /// One C_i.
  [[nodiscard]] std::size_t wire_bytes() const { return wire_packing().bytes(k()); }
  /// alpha_A then alpha_B.
  [[nodiscard]] std::size_t alpha_bytes() const { return Packing(ring()).bytes(2 * k() + 2); }

 private:
  Params(Gadget gadget, std::size_t wires) : gadget_(std::move(gadget)), wires_(wires) {}

  /// How much a path of so many nodes widens a wire's noise.
  [[nodiscard]] double spread(std::size_t nodes) const;

  Gadget gadget_;
  std::size_t wires_;
};

}  // namespace latcrypt::bgg
