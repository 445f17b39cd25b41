#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "archive/tree/entry.hpp"

namespace latcrypt::api::tree {

/// The entries from `first` up to `end` are one entry and all below it, or the whole tree.
struct Subtree {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

struct Selection {
  std::vector<Subtree> subtrees;
  /// Unless it is empty, this names an entry that is left out and may have been meant.
  std::string warning;
};

/// Finds entries by a path or a glob, as people type them. A plain path costs a binary search for each of its
/// names. The entries must outlive the index.
class PathIndex {
 public:
  explicit PathIndex(const Entries& entries);

  /// Throws Cause::request if the text is both a glob and a name in the tree.
  [[nodiscard]] Selection select(std::string_view text) const;
  /// Ends a message about a text that selects nothing, with what may have been meant. It reads every entry.
  [[nodiscard]] std::string suggestion(std::string_view text) const;

 private:
  /// Node 0 is the top of the tree, and node i + 1 is entry i.
  using NodeId = std::uint32_t;
  struct Node {
    /// The name is in NFC.
    std::string name;
    NodeId parent = 0;
    NodeId end = 0;
  };
  using Parts = std::vector<std::string_view>;

  [[nodiscard]] bool is_folder(NodeId node) const;
  [[nodiscard]] std::string shown_path(NodeId node) const;
  [[nodiscard]] std::span<const NodeId> children(NodeId parent, std::string_view name, bool as_prefix) const;
  [[nodiscard]] std::vector<NodeId> folders_within(const std::vector<NodeId>& nodes) const;
  void step(NodeId parent, std::string_view typed, const std::string& name, std::vector<NodeId>& found,
            std::string& warning) const;
  std::vector<NodeId> walk(const Parts& parts, std::string& warning) const;
  [[nodiscard]] std::string warning_of_depth(std::string_view glob, const std::vector<NodeId>& found) const;

  const Entries& entries_;
  std::vector<Node> nodes_;
  /// These are sorted by parent, and then by name.
  std::vector<NodeId> by_name_;
};

}  // namespace latcrypt::api::tree
