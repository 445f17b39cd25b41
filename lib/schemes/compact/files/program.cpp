#include "compact_files/program.hpp"

#include <algorithm>
#include <functional>
#include <string>

#include "compact_files/params.hpp"
#include "file/fields.hpp"

namespace latcrypt::compact::files {
namespace {

constexpr std::size_t kMaxProgramBytes = std::size_t{1} << 20U;

// Returns the positions of a branch's wires in the list, if the branch holds.
std::optional<std::vector<std::size_t>> path_of(const Branch& branch, const WireList& list,
                                                const policy::WireValues& values) {
  if (!branch.diagram.accepts(values)) return std::nullopt;
  // The schema's wires start the list, so their numbers are their positions.
  std::vector<std::size_t> positions;
  for (const policy::NodeId node : branch.diagram.walk(values).nodes)
    positions.push_back(branch.diagram.node(node).wire);
  for (const std::vector<Wire>& test : branch.tests) {
    const auto passed =
        std::ranges::find_if(test, [&](const Wire& wire) { return list.position(wire).has_value(); });
    if (passed == test.end()) return std::nullopt;
    positions.push_back(*list.position(*passed));
  }
  return positions;
}

}  // namespace

Program Program::of(const policy::Policy& policy, const policy::Schema& schema, const TextCoder& texts) {
  Program program{schema.carriable(), {}};
  for (const policy::Branch& named : policy.branches) {
    Branch& branch = program.branches.emplace_back(Branch{{}, named.diagram});
    for (const policy::TextTest& test : named.tests) {
      std::vector<Wire>& wires = branch.tests.emplace_back();
      for (const std::string& text : test.any_of) wires.push_back(texts.wire_of(test.attribute, text));
      std::ranges::sort(wires);
    }
  }
  return program;
}

Bytes Program::encode() const {
  Bytes bytes;
  file::FieldWriter out(bytes);
  const auto count = [&](const auto& list) { out.number(static_cast<std::uint16_t>(list.size())); };
  count(masks);
  for (const std::uint16_t mask : masks) out.number(mask);
  count(branches);
  for (const Branch& branch : branches) {
    count(branch.tests);
    for (const std::vector<Wire>& test : branch.tests) {
      count(test);
      for (const Wire& wire : test) wire.encode(bytes);
    }
    out.string(branch.diagram.encode());
  }
  return bytes;
}

Program Program::decode(ByteView bytes, const Params& params) {
  if (bytes.size() > kMaxProgramBytes) file::malformed();
  file::FieldReader in(bytes);
  Program program;
  for (auto left = in.number<std::uint16_t>(); left > 0; --left)
    program.masks.push_back(in.number<std::uint16_t>());
  // Dead branches and repeated wires add no edge, but a proxy would walk them for every envelope.
  const auto branches = in.number<std::uint16_t>();
  if (branches > policy::kMaxBranches) file::malformed();
  program.branches.resize(branches);
  for (Branch& branch : program.branches) {
    for (auto tests = in.number<std::uint16_t>(); tests > 0; --tests) {
      std::vector<Wire>& test = branch.tests.emplace_back();
      for (auto wires = in.number<std::uint16_t>(); wires > 0; --wires)
        test.push_back(Wire::decode(in.unread()));
      if (test.empty() || !std::ranges::all_of(test, holds_text) ||
          std::ranges::adjacent_find(test, std::greater_equal<>()) != test.end())
        file::malformed();
    }
    branch.diagram = policy::Diagram::decode(in.string(), program.masks.size());
  }
  in.finish();
  try {
    static_cast<void>(program.measure(params, 0));
  } catch (const Error& error) {
    throw Error(Cause::damaged, std::string("damaged: ") + error.what());
  }
  return program;
}

void Program::write(file::Writer& writer) const { writer.add_compressed("program", encode()); }

Program Program::read(file::Reader& reader, const Params& params) {
  return decode(reader.read_compressed("program", kMaxProgramBytes), params);
}

void Program::describe(file::Value& report) const {
  std::size_t nodes = 0;
  for (const Branch& branch : branches) nodes += branch.diagram.nodes.size();
  report.set("policy_id", Transcript("latcrypt compact policy").add(encode()).digest())
      .set("nodes", nodes)
      .set("branches", branches.size());
}

GraphSize Program::measure(const Params& params, Serial serial) const {
  const GraphSize size = measure_graph(serial, branches, masks);
  if (size.edges == 0) throw Error(Cause::request, "the policy holds for no file");
  if (size.edges > kMaxEdges || encode().size() > kMaxProgramBytes) {
    const char* way_out =
        branches.size() > 1
            ? "make the tags a set and the texts an enum, whose tests need no branches, or use kpabe"
            : "use kpabe";
    throw Error(Cause::request, "the policy's key would have " + std::to_string(size.edges) +
                                    " edges, but the limit is " + std::to_string(kMaxEdges) + "; " + way_out +
                                    ", whose keys do not grow");
  }
  if (size.longest_path > params.path()) {
    throw Error(Cause::request, "the policy reads " + std::to_string(size.longest_path) +
                                    " wires on one path, but this authority allows " +
                                    std::to_string(params.path()) +
                                    "; join fewer tests with 'and', or make the tags a set");
  }
  return size;
}

std::optional<Sent> Program::select(const WireList& list, std::optional<Serial> serial) const {
  if (serial && list.revokes(*serial)) return std::nullopt;
  const policy::WireValues values = values_of(list);
  std::optional<Sent> kept;
  for (const Branch& branch : branches) {
    const auto path = path_of(branch, list, values);
    if (!path) continue;
    if (!kept) kept.emplace(list.size());
    for (const std::size_t position : *path) (*kept)[position] = true;
  }
  if (!kept) return std::nullopt;
  for (const Wire& wire :
       serial ? holder_edges(*serial) : std::vector(list.holders().begin(), list.holders().end())) {
    if (const auto position = list.position(wire)) (*kept)[*position] = true;
  }
  return kept;
}

}  // namespace latcrypt::compact::files
