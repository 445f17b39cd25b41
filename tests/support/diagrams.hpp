#pragma once

#include <vector>

#include "policy/diagram.hpp"

namespace latcrypt::test {

/// Returns the diagram of x >= bound. Both have one digit for each wire, highest first. No digit of the bound
/// may be zero.
inline policy::Diagram at_least(const policy::WireValues& bound) {
  policy::Diagram diagram;
  for (std::size_t wire = bound.size(); wire-- > 0;) {
    policy::Node node{static_cast<std::uint16_t>(wire), {}};
    for (unsigned value = 0; value < policy::kRadix; ++value) {
      node.children[value] = value < bound[wire] ? policy::kReject : policy::kAccept;
    }
    node.children[bound[wire]] = diagram.root;
    diagram.root = static_cast<policy::NodeId>(policy::kFirstNode + diagram.nodes.size());
    diagram.nodes.push_back(node);
  }
  return diagram;
}

}  // namespace latcrypt::test
