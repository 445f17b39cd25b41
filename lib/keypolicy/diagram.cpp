#include "keypolicy/diagram.hpp"

namespace latcrypt::keypolicy {
namespace {

constexpr std::size_t kMaxDiagramBytes = std::size_t{256} * 1024;

}  // namespace

Digest policy_id(const policy::Diagram& diagram) {
  return Transcript("latcrypt policy").add(diagram.encode()).digest();
}

void write_diagram(file::Writer& writer, const policy::Diagram& diagram) {
  writer.add_compressed("diagram", diagram.encode());
}

policy::Diagram read_diagram(file::Reader& reader, std::size_t wires) {
  return policy::Diagram::decode(reader.read_compressed("diagram", kMaxDiagramBytes), wires);
}

void describe_diagram(const policy::Diagram& diagram, file::Value& report) {
  report.set("policy_id", policy_id(diagram)).set("nodes", diagram.nodes.size());
}

}  // namespace latcrypt::keypolicy
