// Stored files depend on the known answers of formats/spec/compact.md, so they must never change.
#include <catch2/catch.hpp>
#include <fstream>
#include <sstream>
#include <string>

#include "lattice/short_vector.hpp"
#include "support/diagrams.hpp"
#include "unit/compact/fixtures.hpp"

using namespace latcrypt;
using namespace latcrypt::compact;
using namespace latcrypt::test;

namespace {

Seed filled_seed(std::uint8_t byte) { return Seed::from(Bytes(Seed::kSize, byte)); }

WireList known_list() {
  Digest ones;
  ones.fill(0x11);
  Digest twos;
  twos.fill(0x22);
  return list_of({5, 12}, {Wire::text(0, ones), Wire::tag(1, twos)}, {3, 400});
}

Graph known_graph() {
  const WireList list = known_list();
  const std::vector<Branch> branches{{{{list.wires()[2]}}, at_least({5, 11})}, {{{list.wires()[3]}}, {}}};
  return build_graph(17, branches, std::vector<std::uint16_t>{0x007f, 0x1fff});
}

std::string structure_answers() {
  std::string text = "list:\n";
  const WireList list = known_list();
  for (const Wire& wire : list.wires()) {
    Bytes bytes;
    wire.encode(bytes);
    text += "  " + to_hex(bytes) + "\n";
  }
  const Graph graph = known_graph();
  text += "edges: " + std::to_string(graph.edges().size()) + "\n";
  for (std::size_t i = 0; const Edge& edge : graph.edges()) {
    Bytes bytes;
    edge.wire.encode(bytes);
    if (i < 3 || edge.source != kStart) {
      text += "  " + std::to_string(i) + ": " + std::to_string(edge.source) + " " +
              to_hex(ByteView(bytes).first(6)) + " " + std::to_string(edge.target) + "\n";
    }
    ++i;
  }
  return text;
}

std::string lattice_answers(Backend& backend, std::size_t path) {
  const Params params = Params::named(path);
  const lattice::Authority authority = setup(backend, params, filled_seed(0));
  const AuthorityElements key(backend, params, authority.lattice_key);
  const CompactFile file(key, filled_seed(1), known_list());
  const auto hashed = key.hash({file.list.wires().data(), 1});
  const auto slots = residues<Form::ntt>(*hashed[0].block);
  return "set " + std::to_string(path) + "\n  master secret: " + to_hex(authority.trapdoor_seed.bytes) +
         "\n  public seed: " + to_hex(ByteView(authority.lattice_key).first(Seed::kSize)) +
         "\n  authority: " + to_hex(key.authority()) +
         "\n  slot 0 of the first wire's element: " + std::to_string(slots[0]) + " " +
         std::to_string(slots[params.ring().n()]) + "\n  SHA-256 of the head: " + to_hex(sha256(file.head)) +
         "\n  SHA-256 of the wires: " + to_hex(sha256(file.wires)) + "\n";
}

}  // namespace

TEST_CASE("the specification's known answers hold on every instruction set") {
  std::ostringstream specification;
  specification << std::ifstream(LATCRYPT_SOURCE_DIR "/formats/spec/compact.md").rdbuf();
  const std::string page = specification.str();
  const auto backend = open_cpu(1, GENERATE(from_range(instruction_sets())));
  std::string answers = structure_answers();
  for (const std::size_t path : {64U, 256U, 1088U}) answers += lattice_answers(*backend, path);
  CHECK(page.substr(page.rfind("list:\n")) == answers + "```\n");
}

// No reader repeats this, but only a known answer can show that a key's coins hash the master secret.
TEST_CASE("rule 3: a key's coins are those of the specification") {
  const CompactAuthority authority;
  const Graph graph = graph_of(0, {{{}, exactly({5})}});
  Transcript transcript("latcrypt compact key");
  transcript.add(authority.stored.trapdoor_seed).add(seed(1)).add(authority.key.authority());
  for (const Edge& edge : graph.edges()) {
    Bytes wire;
    edge.wire.encode(wire);
    transcript.add_number(edge.source).add(wire).add_number(edge.target);
  }
  const Coins coins(Transcript("latcrypt compact edge").add(transcript.seed()).add_number(4).seed());
  const Params& params = authority.params;
  const auto factor = lattice::noise_integers(
      authority.key.algebra(), Noise::gaussian(params.widths().narrow), coins.stream("wire"), 1);
  const SecretBytes edges = keygen(authority.master, graph, seed(1));
  CHECK(same_bytes(PackedEdge(params, record(ByteView(edges), params.edge_bytes(), 4)).wire,
                   lattice::pack_signed(factor, params.narrow_bits())));
}
