// These tests cover the public structures: the holders' tree, lists of wires, and graphs.
#include <algorithm>
#include <array>
#include <catch2/catch.hpp>
#include <numeric>
#include <random>
#include <string>
#include <type_traits>

#include "unit/compact/fixtures.hpp"

using namespace latcrypt;
using namespace latcrypt::compact;
using namespace latcrypt::test;

namespace {

Bytes encoding_of(const std::vector<Wire>& wires) {
  Bytes bytes;
  for (const Wire& wire : wires) wire.encode(bytes);
  return bytes;
}

/// Returns the holder's edges into each of some nodes, and then the other edges.
std::vector<Edge> entered(Serial serial, const std::vector<NodeNumber>& nodes, std::vector<Edge> edges) {
  for (const NodeNumber node : nodes) {
    for (const Wire& wire : holder_edges(serial)) edges.push_back({kStart, wire, node});
  }
  return edges;
}

/// Says whether the edges that a file satisfies form a forest that keeps the start and the accepting node
/// apart.
bool forms_split_forest(const Graph& graph, const WireList& list) {
  std::vector<NodeNumber> tree(graph.edges().size() + 2);
  std::iota(tree.begin(), tree.end(), 0);
  for (const Edge& edge : graph.edges()) {
    if (!list.position(edge.wire)) continue;
    const NodeNumber from = tree[edge.source];
    const NodeNumber to = tree[edge.target];
    if (from == to) return false;
    std::ranges::replace(tree, from, to);
  }
  return tree[kStart] != tree[kAccepting];
}

Branch random_branch(std::mt19937& random) {
  Branch branch;
  for (auto tests = random() % 3; tests > 0; --tests) {
    const auto word = [&] { return std::to_string(random() % 3); };
    branch.tests.push_back(random() % 2 == 0 ? std::vector{tag(word())}
                                             : std::vector{text(0, word()), text(0, word())});
  }
  // Nodes come in pairs on one wire, and point to any node of a higher wire.
  for (std::size_t i = 0, count = random() % 6; i < count; ++i) {
    policy::Node node{static_cast<std::uint16_t>(2 - i / 2), {}};
    for (policy::NodeId& child : node.children)
      child = static_cast<policy::NodeId>(random() % (policy::kFirstNode + i / 2 * 2));
    branch.diagram.nodes.push_back(node);
    branch.diagram.root = static_cast<policy::NodeId>(policy::kFirstNode + i);
  }
  return branch;
}

}  // namespace

TEST_CASE("exactly one holders' wire serves each key that is not revoked, and none serves one that is") {
  std::mt19937 random(1);
  for (const auto& [issued, count] :
       {std::pair<Serial, int>{20, 0}, {20, 1}, {20, 60}, {200, 20}, {2000, 100}, {kSerials, 10000}}) {
    CAPTURE(issued, count);
    std::vector<Serial> revoked(static_cast<std::size_t>(count));
    for (Serial& serial : revoked) serial = static_cast<Serial>(random() % issued);
    const WireList list = list_of({}, {}, revoked);
    CHECK(WireList::decode(list.encoded()) == list);

    std::vector<Serial> serials{0, 15, 16, 79, 80, 335, 336, 21839, 21840, kSerials - 1};
    for (std::size_t i = 0; i < 100; ++i)
      serials.push_back(static_cast<Serial>(random() % (i % 2 == 0 ? issued : kSerials)));
    serials.insert(serials.end(), revoked.begin(), revoked.begin() + std::min(count, 100));
    for (const Serial serial : serials) {
      const std::vector<Wire> edges = holder_edges(serial);
      const auto serving =
          std::ranges::count_if(edges, [&](const Wire& wire) { return list.position(wire).has_value(); });
      const bool is_revoked = std::ranges::find(revoked, serial) != revoked.end();
      REQUIRE(serving == (is_revoked ? 0 : 1));
      REQUIRE(list.revokes(serial) == is_revoked);
      REQUIRE(edges.size() == holder_edge_count(serial));
    }
  }
  CHECK(holder_edge_count(0) == 22);
  CHECK(holder_wires(std::vector<Serial>{3}).size() == 3);
  CHECK(failure_of([] { return holder_wires(std::vector{kSerials}); }) == Cause::request);
}

TEST_CASE("holders' wires are accepted exactly if revoking the keys that they miss gives them back") {
  // Node 1 and its children 5 to 8 lie above the serials 0 to 15, and node 21 is the leaf of serial 0.
  std::mt19937 random(2);
  int accepted = 0;
  for (int round = 0; round < 400; ++round) {
    std::vector<Wire> wires{Wire::holders(0, random() % 8 == 0 ? 15 : 14)};
    for (const std::uint32_t node : {1U, 5U, 6U, 8U, 21U}) {
      if (random() % (node == 21 ? 8 : 2) == 0)
        wires.push_back(Wire::holders(node, static_cast<unsigned>(1 + random() % 15)));
    }
    std::vector<Serial> missed;
    for (Serial serial = 0; serial < 16; ++serial) {
      const std::vector<Wire> edges = holder_edges(serial);
      if (std::ranges::find_first_of(edges, wires) == edges.end()) missed.push_back(serial);
    }
    REQUIRE(are_holder_wires(wires) == (holder_wires(missed).wires() == wires));
    accepted += are_holder_wires(wires) ? 1 : 0;
  }
  CHECK((accepted > 50 && accepted < 350));
}

TEST_CASE("rule 1: the check refuses each graph whose edges a rejected file could join") {
  const Wire x = tag("x");
  const Wire y = tag("y");
  const Wire one = Wire::schema(0, 1);
  const Wire two = Wire::schema(0, 2);
  CHECK(check_graph(
      entered(7, {2, 4}, {{2, x, 3}, {3, one, kAccepting}, {3, two, kAccepting}, {4, y, kAccepting}}), 7));
  CHECK(check_graph(entered(7, {kAccepting}, {}), 7));

  std::vector<Edge> one_short = entered(7, {2}, {{2, x, kAccepting}});
  one_short.pop_back();
  const std::vector<std::pair<std::string, std::vector<Edge>>> wrong{
      {"two tags at a node", entered(7, {2}, {{2, x, kAccepting}, {2, y, kAccepting}})},
      {"one value twice", entered(7, {2}, {{2, one, 3}, {2, one, kAccepting}, {3, x, kAccepting}})},
      {"one hash twice", entered(7, {2}, {{2, text(0, "a"), kAccepting}, {2, text(0, "a"), kAccepting}})},
      {"two slots at a node", entered(7, {2}, {{2, one, kAccepting}, {2, Wire::schema(1, 2), kAccepting}})},
      {"another holder", entered(8, {2}, {{2, x, kAccepting}})},
      {"two holders", entered(8, {3}, entered(7, {2}, {{2, x, kAccepting}, {3, y, kAccepting}}))},
      {"a holder's edge missing", one_short},
      {"a holder's edges twice", entered(7, {2, 2}, {{2, x, kAccepting}})},
      {"a way round the holder", entered(7, {2}, {{2, one, kAccepting}, {kStart, x, 2}})},
      {"a shared tail", entered(7, {2, 3}, {{2, x, 4}, {3, y, 4}, {4, one, kAccepting}})},
      {"an entry inside a branch", entered(7, {2, 3}, {{2, x, 3}, {3, one, kAccepting}})},
      {"a cycle", entered(7, {2}, {{2, x, 3}, {3, one, 2}, {3, two, kAccepting}})},
      {"a loop", entered(7, {2}, {{2, one, 2}, {2, two, kAccepting}})},
      {"a loop at the start", entered(7, {kStart}, {})},
      {"an edge out of the accepting node", entered(7, {kAccepting}, {{kAccepting, x, 2}})},
      {"a node of no branch", entered(7, {2}, {{2, x, kAccepting}, {3, y, kAccepting}})}};
  for (const auto& [fault, edges] : wrong) {
    INFO(fault);
    CHECK_FALSE(check_graph(edges, 7));
    CHECK(failure_of([&edges = edges] { return Graph(edges, 7); }) == Cause::request);
  }
  CHECK(failure_of([&] { return graph_of(7, {{{{x, y}}, {}}}); }) == Cause::request);
}

TEST_CASE("a random policy's graph has its measured size, and a path exactly where the policy holds") {
  std::mt19937 random(3);
  int held = 0;
  for (int round = 0; round < 100; ++round) {
    std::vector<Branch> branches(1 + random() % 3);
    for (Branch& branch : branches) branch = random_branch(random);
    std::vector<std::uint16_t> masks(3);
    for (std::uint16_t& mask : masks) mask = static_cast<std::uint16_t>((random() & 0x8007) | 1);
    const auto serial = static_cast<Serial>(random() % 100);
    const Graph graph = build_graph(serial, branches, masks);
    const GraphSize size = measure_graph(serial, branches, masks);
    REQUIRE(size.edges == graph.edges().size());
    REQUIRE(size.longest_path == graph.longest_path());
    REQUIRE(std::ranges::all_of(graph.wires(), [&](const Wire& wire) {
      return wire.slot().kind != Slot::Kind::schema || ((masks[wire.slot().index] >> wire.nibble()) & 1) != 0;
    }));

    for (int file = 0; file < 10; ++file) {
      policy::WireValues values;
      for (const std::uint16_t mask : masks) {
        const std::uint8_t value = std::array<std::uint8_t, 3>{1, 2, 15}[random() % 3];
        values.push_back(((mask >> value) & 1) != 0 ? value : 0);
      }
      const auto word = [&] { return std::to_string(random() % 3); };
      const auto revoked = static_cast<Serial>(serial + random() % 5);
      const WireList list = list_of(values, {text(0, word()), tag(word()), tag(word())}, {revoked});
      const bool holds = revoked != serial && std::ranges::any_of(branches, [&](const Branch& branch) {
                           return branch.diagram.walk(values).accepted &&
                                  std::ranges::all_of(branch.tests, [&](const auto& test) {
                                    return std::ranges::find_first_of(test, list.wires()) != test.end();
                                  });
                         });
      REQUIRE(graph.find_path(list, graph.usable(list)).has_value() == holds);
      REQUIRE(forms_split_forest(graph, list) == !holds);
      held += holds ? 1 : 0;
    }
  }
  CHECK((held > 200 && held < 800));
}

TEST_CASE("a graph past the limit on edges is refused, and one at it is built") {
  Branch branch{{{}}, {}};
  for (std::size_t i = holder_edge_count(0); i < kMaxEdges; ++i)
    branch.tests[0].push_back(text(0, std::to_string(i)));
  CHECK(graph_of(0, {branch}).edges().size() == kMaxEdges);
  branch.tests[0].push_back(text(0, "one more"));
  CHECK(failure_of([&] { return graph_of(0, {branch}); }) == Cause::request);
}

TEST_CASE("rule 4: no list gives a slot two values, or takes holders' wires from its caller") {
  static_assert(!std::is_constructible_v<HolderWires, std::vector<Wire>> &&
                !std::is_default_constructible_v<HolderWires>);
  CHECK(failure_of([] { return list_of({1}, {Wire::schema(0, 2)}); }) == Cause::request);
  CHECK(failure_of([] { return list_of({}, {text(0, "a"), text(0, "b")}); }) == Cause::request);
  CHECK(failure_of([] { return list_of({}, {Wire::holders(1, 1)}); }) == Cause::request);
  CHECK(list_of({1}, {tag("b"), tag("a"), tag("b")}) == list_of({1}, {tag("a"), tag("b")}));
}

TEST_CASE("rule 5: a reader refuses every list that no encryptor makes") {
  const Wire everyone = Wire::holders(0, 15);
  const Wire one = Wire::schema(0, 1);
  const auto [low, high] = std::minmax({text(0, "a"), text(0, "b")});
  const Bytes good = encoding_of({one, low, everyone});
  CHECK(WireList::decode(good).attributes().size() == 2);

  const std::vector<std::pair<std::string, Bytes>> wrong{
      {"out of order", encoding_of({low, one, everyone})},
      {"a repeat", encoding_of({tag("a"), tag("a"), everyone})},
      {"two values of a wire", encoding_of({one, Wire::schema(0, 2), everyone})},
      {"two texts", encoding_of({low, high, everyone})},
      {"two sets at a node", encoding_of({one, Wire::holders(0, 14), everyone})},
      {"two wires for one key", encoding_of({one, everyone, Wire::holders(1, 1)})},
      {"all children below the root", encoding_of({one, Wire::holders(0, 14), Wire::holders(1, 15)})},
      {"a wire at a leaf", encoding_of({one, Wire::holders(21, 1)})},
      {"a wire outside the tree", encoding_of({one, Wire::holders(0xffffffff, 1)})},
      {"cut short", Bytes(good.begin(), good.end() - 1)},
      {"an unknown kind", {4, 0, 0, 0, 0, 1}},
      {"five bits", {0, 0, 0, 0, 0, 16}},
      {"no children", {3, 0, 0, 0, 0, 0}}};
  for (const auto& [fault, bytes] : wrong) {
    INFO(fault);
    CHECK(failure_of([&bytes = bytes] { return WireList::decode(bytes); }) == Cause::damaged);
  }
}
