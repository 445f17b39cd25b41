#pragma once

#include <functional>
#include <vector>

#include "bgg_math/ciphertext.hpp"

namespace latcrypt::bgg {

/// The C_i of `count` adjacent wires from `first` on, in transform form.
using WireSource = std::function<Ntt(std::size_t first, std::size_t count)>;

/// Undoes the packing of some C_i. Throws Cause::damaged if they are out of range.
Ntt unpack_wires(const Wires& wires, ByteView bytes);

/// The wires of a whole ciphertext, which must outlive the result.
WireSource wires_of(const Wires& wires, const Ciphertext& whole);

/// A stretch of a path whose wires are adjacent, so that one call fetches them all.
struct Stretch {
  std::size_t first_wire;
  std::vector<policy::NodeId> nodes;
};

/// The nodes of a path, or of a part of one, in stretches of at most one slice.
std::vector<Stretch> stretches(const Wires& wires, const policy::Diagram& diagram,
                               std::span<const policy::NodeId> path);

}  // namespace latcrypt::bgg
