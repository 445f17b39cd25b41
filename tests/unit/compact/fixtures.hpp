#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "backend/open.hpp"
#include "compact_math/branches.hpp"
#include "compact_math/decrypt.hpp"
#include "compact_math/keygen.hpp"
#include "compact_math/layout.hpp"
#include "support/checks.hpp"

namespace latcrypt::test {

inline Backend& two_threads() {
  static const auto backend = open_cpu(2);
  return *backend;
}

inline compact::Wire text(std::uint32_t attribute, std::string_view value) {
  return compact::Wire::text(attribute, sha256(bytes_of(value)));
}

inline compact::Wire tag(std::string_view value) { return compact::Wire::tag(0, sha256(bytes_of(value))); }

/// Returns the list of a file with these values on the schema's wires.
inline compact::WireList list_of(const policy::WireValues& values, std::vector<compact::Wire> others = {},
                                 const std::vector<compact::Serial>& revoked = {}) {
  for (std::uint32_t i = 0; i < values.size(); ++i) others.push_back(compact::Wire::schema(i, values[i]));
  return {std::move(others), compact::holder_wires(revoked)};
}

/// Returns the diagram that accepts these values alone.
inline policy::Diagram exactly(const policy::WireValues& values) {
  policy::Diagram diagram;
  for (std::size_t wire = values.size(); wire-- > 0;) {
    policy::Node node{static_cast<std::uint16_t>(wire), {}};
    node.children.fill(policy::kReject);
    node.children[values[wire]] = diagram.root;
    diagram.root = static_cast<policy::NodeId>(policy::kFirstNode + diagram.nodes.size());
    diagram.nodes.push_back(node);
  }
  return diagram;
}

/// Builds a graph for a schema whose wires can carry any value.
inline compact::Graph graph_of(compact::Serial serial, const std::vector<compact::Branch>& branches) {
  return compact::build_graph(serial, branches,
                              std::vector<std::uint16_t>(compact::Params::kLongestPath, 0xffff));
}

/// This ciphertext owns its parts.
struct CompactFile {
  CompactFile(const compact::AuthorityElements& key, const Seed& seed, compact::WireList all)
      : list(std::move(all)),
        sent(list.all()),
        head(key.params().head_bytes()),
        wires(list.size() * key.params().wire_bytes()) {
    compact::encrypt(key, seed, list, head, wires);
  }

  [[nodiscard]] compact::Ciphertext view() const { return {&list, sent, head, wires}; }

  /// Drops the other wires from a file that holds all, as `eval` does.
  [[nodiscard]] CompactFile keeping(const compact::Sent& kept) const {
    CompactFile small = *this;
    small.sent = kept;
    small.wires.clear();
    for (std::size_t i = 0; i < list.size(); ++i) {
      const ByteView wire = compact::record(ByteView(wires), wires.size() / list.size(), i);
      if (kept[i]) small.wires.insert(small.wires.end(), wire.begin(), wire.end());
    }
    return small;
  }

  compact::WireList list;
  compact::Sent sent;
  Bytes head;
  Bytes wires;
};

struct CompactAuthority {
  explicit CompactAuthority(std::size_t path = 64, Backend& backend = two_threads(),
                            std::size_t cache_bytes = 0)
      : params(compact::Params::named(path)),
        stored(compact::setup(backend, params, seed(path))),
        key(backend, params, stored.lattice_key, cache_bytes),
        master(key, stored.trapdoor_seed) {}

  compact::Params params;
  lattice::Authority stored;
  compact::AuthorityElements key;
  compact::MasterKey master;
};

struct CompactReader {
  CompactReader(const CompactAuthority& authority, compact::Graph policy, std::uint64_t fresh = 1,
                std::size_t cache_bytes = 0)
      : graph(std::move(policy)),
        edges(compact::keygen(authority.master, graph, seed(fresh))),
        decryptor(authority.key, graph, ByteView(edges), cache_bytes) {}

  [[nodiscard]] bool opens(const CompactFile& file, const Seed& expected) const {
    const compact::Decapsulated result = decryptor.decrypt(file.view());
    return result.valid && result.seed.bytes == expected.bytes;
  }

  compact::Graph graph;
  SecretBytes edges;
  compact::Decryptor decryptor;
};

}  // namespace latcrypt::test
