#include "policy/cover.hpp"

#include <algorithm>
#include <set>

#include "policy/node_table.hpp"

namespace latcrypt::policy {
namespace {

using Ref = NodeTable::Ref;

std::vector<BitPosition> positions_of(const Schema& schema) {
  std::vector<BitPosition> positions;
  for (const Attribute& attribute : schema.attributes()) {
    for (std::size_t index = 0; index < attribute.bits(); ++index)
      positions.push_back(attribute.position(index));
  }
  return positions;
}

/// This follows Minato, "Fast Generation of Prime-Irredundant Covers from Binary Decision Diagrams".
class Coverer {
 public:
  explicit Coverer(const Schema& schema)
      : positions_(positions_of(schema)), clause_(positions_.size(), kFree) {}

  /// Throws NodeTable::OverBudget if there are too many.
  std::vector<Clause> run(const Schema& schema, const Diagram& diagram) && {
    const Ref policy = import(diagram);
    const Ref possible = possible_records(schema, diagram);
    extend(0, both(policy, possible), node_table_.choose(possible, policy, kAccept));
    return std::move(clauses_);
  }

 private:
  Ref both(Ref a, Ref b) { return node_table_.choose(a, b, kReject); }
  Ref either(Ref a, Ref b) { return node_table_.choose(a, kAccept, b); }
  Ref without(Ref a, Ref b) { return node_table_.choose(b, kReject, a); }

  Ref import(const Diagram& diagram) {
    std::vector<Ref> refs{kAccept, kReject};
    for (const Node& node : diagram.nodes) {
      NodeTable::Children children{};
      std::ranges::transform(node.children, children.begin(), [&](NodeId child) { return refs[child]; });
      refs.push_back(node_table_.node(node.wire, children));
    }
    return refs[diagram.root];
  }

  // This says that each attribute that the diagram may test has a code no higher than its top.
  Ref possible_records(const Schema& schema, const Diagram& diagram) {
    std::set<std::size_t> tested;
    for (const Node& node : diagram.nodes) tested.insert(node.wire);
    Ref all = kAccept;
    for (auto attribute = schema.attributes().rbegin(); attribute != schema.attributes().rend();
         ++attribute) {
      const auto wire = tested.lower_bound(attribute->position(0).wire);
      if (attribute->type == Type::set || wire == tested.end()) continue;
      if (*wire <= attribute->position(attribute->bits() - 1).wire) all = both(at_most_top(*attribute), all);
    }
    return all;
  }

  Ref at_most_top(const Attribute& attribute) {
    Ref lower_bits = kAccept;
    for (std::size_t weight = 0; weight < attribute.bits(); ++weight) {
      const BitPosition at = attribute.position(attribute.bits() - 1 - weight);
      const bool set = (attribute.top() >> weight & 1U) != 0;
      lower_bits = set ? branch(at, kAccept, lower_bits) : branch(at, lower_bits, kReject);
    }
    return lower_bits;
  }

  // These two stay out of line, which keeps the frames of `extend` small enough for a 512 KiB stack.
  [[gnu::noinline]] Ref branch(BitPosition at, Ref if_clear, Ref if_set) {
    NodeTable::Children children{};
    for (unsigned value = 0; value < kRadix; ++value)
      children[value] = (value >> at.bit & 1U) != 0 ? kAccept : kReject;
    return node_table_.choose(node_table_.node(at.wire, children), if_set, if_clear);
  }

  /// Returns the function with one bit fixed. It must test no earlier wire.
  [[gnu::noinline]] Ref given(Ref function, BitPosition at, unsigned bit) {
    if (node_table_.wire_of(function) != at.wire) return function;
    NodeTable::Children children{};
    for (unsigned value = 0; value < kRadix; ++value) {
      children[value] = node_table_.children_of(function)[(value & ~(1U << at.bit)) | bit << at.bit];
    }
    return node_table_.node(at.wire, children);
  }

  /// Completes clause_, from bit `index` on, in ways that together admit all of `needed` and nothing outside
  /// `allowed`. Returns what they admit.
  Ref extend(std::size_t index, Ref needed, Ref allowed) {
    if (needed == kReject) return kReject;
    if (allowed == kAccept) {
      if (clauses_.size() == kMaxClauses) throw NodeTable::OverBudget{};
      clauses_.push_back(clause_);
      return kAccept;
    }
    while (positions_[index].wire < std::min(node_table_.wire_of(needed), node_table_.wire_of(allowed)))
      ++index;
    const BitPosition at = positions_[index];
    const std::array needs{given(needed, at, 0), given(needed, at, 1)};
    const std::array allows{given(allowed, at, 0), given(allowed, at, 1)};

    std::array<Ref, 2> covered{};
    for (const std::uint8_t bit : {std::uint8_t{0}, std::uint8_t{1}}) {
      clause_[index] = bit;
      covered[bit] = extend(index + 1, without(needs[bit], allows[1 - bit]), allows[bit]);
    }
    clause_[index] = kFree;
    const Ref left = either(without(needs[0], covered[0]), without(needs[1], covered[1]));
    const Ref shared = extend(index + 1, left, both(allows[0], allows[1]));
    return either(branch(at, covered[0], covered[1]), shared);
  }

  NodeTable node_table_;
  std::vector<BitPosition> positions_;
  Clause clause_;
  std::vector<Clause> clauses_;
};

}  // namespace

Bits bits_of(const Schema& schema, std::span<const std::uint8_t> wires) {
  Bits bits;
  for (const BitPosition at : positions_of(schema)) bits.push_back(wires[at.wire] >> at.bit & 1U);
  return bits;
}

bool admits(const Clause& clause, const Bits& bits) {
  return std::ranges::equal(
      clause, bits, [](std::uint8_t wanted, std::uint8_t bit) { return wanted == kFree || wanted == bit; });
}

std::optional<std::vector<Clause>> cover(const Schema& schema, const Diagram& diagram) {
  try {
    return Coverer(schema).run(schema, diagram);
  } catch (const NodeTable::OverBudget&) {
    return std::nullopt;
  }
}

}  // namespace latcrypt::policy
