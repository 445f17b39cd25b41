#include "bgg_math/path.hpp"

namespace latcrypt::bgg {

Ntt unpack_wires(const Wires& wires, ByteView bytes) {
  return to_ntt(wires.algebra().unpack<Form::coeff>(bytes, wires.params().wire_packing()));
}

WireSource wires_of(const Wires& wires, const Ciphertext& whole) {
  const std::size_t wire_bytes = wires.params().wire_bytes();
  require_shape(!whole.evaluated && whole.body.size() == wires.params().wires() * wire_bytes);
  return [&wires, body = whole.body.bytes(), wire_bytes](std::size_t first, std::size_t count) {
    return unpack_wires(wires, body.subspan(first * wire_bytes, count * wire_bytes));
  };
}

std::vector<Stretch> stretches(const Wires& wires, const policy::Diagram& diagram,
                               std::span<const policy::NodeId> path) {
  std::vector<Stretch> all;
  for (const policy::NodeId id : path) {
    const std::size_t wire = diagram.node(id).wire;
    const bool continues = !all.empty() && all.back().first_wire + all.back().nodes.size() == wire &&
                           all.back().nodes.size() < wires.slice();
    if (!continues) all.push_back({wire, {}});
    all.back().nodes.push_back(id);
  }
  return all;
}

}  // namespace latcrypt::bgg
