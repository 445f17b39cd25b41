#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "latcrypt/bytes.hpp"

namespace latcrypt::policy {

inline constexpr unsigned kWireBits = 4;
inline constexpr unsigned kRadix = 1U << kWireBits;
inline constexpr std::size_t kMaxAttributeBits = 4096;
/// Padding takes kMaxAttributeBits to at most so many wires, unless attributes ask for new ones.
inline constexpr std::size_t kMaxWires = 1639;
inline constexpr std::size_t kMaxNodes = 4096;

/// These are the attributes of a record without their names: a value below kRadix for each wire.
using WireValues = std::vector<std::uint8_t>;

/// The terminals are numbered by the value of the papers' f, which is 0 where a policy holds. nodes[j] is j
/// + 2.
using NodeId = std::uint16_t;
inline constexpr NodeId kAccept = 0;
inline constexpr NodeId kReject = 1;
inline constexpr NodeId kFirstNode = 2;

struct Node {
  std::uint16_t wire = 0;
  std::array<NodeId, kRadix> children{};

  bool operator==(const Node&) const = default;
};

/// A walk lists the nodes that some wire values visit, from the root down, and says where they end.
struct Path {
  std::vector<NodeId> nodes;
  bool accepted = false;
};

/// A diagram is a reduced ordered decision diagram in its one canonical form, so equal functions give equal
/// diagrams.
///
/// Wires rise along every path. Nodes are sorted by falling wire, then by their children: children precede
/// their parents, the nodes of a wire are adjacent, and the root is last.
struct Diagram {
  std::vector<Node> nodes;
  NodeId root = kAccept;

  [[nodiscard]] const Node& node(NodeId id) const { return nodes[id - kFirstNode]; }
  [[nodiscard]] Path walk(std::span<const std::uint8_t> values) const;
  /// Unlike walk(), this rejects values that lack a wire which it needs.
  [[nodiscard]] bool accepts(std::span<const std::uint8_t> values) const;
  /// Counts the nodes on the longest walk.
  [[nodiscard]] std::size_t depth() const;

  [[nodiscard]] Bytes encode() const;
  /// Throws Cause::damaged unless `bytes` are a canonical diagram over so many wires.
  static Diagram decode(ByteView bytes, std::size_t wires);

  bool operator==(const Diagram&) const = default;
};

}  // namespace latcrypt::policy
