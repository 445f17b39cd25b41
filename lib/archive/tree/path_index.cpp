#include "archive/tree/path_index.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "archive/tree/glob.hpp"
#include "base/text.hpp"

namespace latcrypt::api::tree {
namespace {

constexpr std::string_view kAnyDepth = "**";
constexpr std::string_view kBothSlashes = "/\\";

std::string normalised(std::string_view name) {
  const bool is_ascii =
      std::ranges::all_of(name, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
  return is_ascii ? std::string(name) : to_nfc(name);
}

std::vector<std::string_view> parts_of(std::string_view text, std::string_view slashes) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find_first_of(slashes));
    if (!part.empty() && part != ".") parts.push_back(part);
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
  return parts;
}

}  // namespace

PathIndex::PathIndex(const Entries& entries)
    : entries_(entries), nodes_(entries.size() + 1), by_name_(entries.size()) {
  NodeId open = 0;
  const auto count = static_cast<NodeId>(nodes_.size());
  nodes_[0].end = count;
  for (NodeId node = 1; node < count; ++node) {
    const std::string& path = entries[node - 1].path;
    for (; open != 0 && !lies_below(path, entries[open - 1].path); open = nodes_[open].parent)
      nodes_[open].end = node;
    nodes_[node] = {normalised(last_name_of(path)), open, count};
    open = node;
  }
  std::iota(by_name_.begin(), by_name_.end(), 1);
  std::sort(by_name_.begin(), by_name_.end(), [&](NodeId a, NodeId b) {
    return std::tie(nodes_[a].parent, nodes_[a].name) < std::tie(nodes_[b].parent, nodes_[b].name);
  });
}

bool PathIndex::is_folder(NodeId node) const { return node == 0 || entries_[node - 1].type == Type::folder; }

std::string PathIndex::shown_path(NodeId node) const { return shown(entries_[node - 1].path); }

std::span<const PathIndex::NodeId> PathIndex::children(NodeId parent, std::string_view name,
                                                       bool as_prefix) const {
  const auto order = [&](NodeId node) {
    if (nodes_[node].parent != parent) return nodes_[node].parent < parent ? -1 : 1;
    return nodes_[node].name.compare(0, as_prefix ? name.size() : std::string::npos, name);
  };
  const auto first =
      std::partition_point(by_name_.begin(), by_name_.end(), [&](NodeId node) { return order(node) < 0; });
  return {first, std::partition_point(first, by_name_.end(), [&](NodeId node) { return order(node) == 0; })};
}

std::vector<PathIndex::NodeId> PathIndex::folders_within(const std::vector<NodeId>& nodes) const {
  std::vector<NodeId> folders;
  NodeId next = 0;
  for (const NodeId top : nodes) {
    for (next = std::max(next, top); next < nodes_[top].end; ++next) {
      if (is_folder(next)) folders.push_back(next);
    }
  }
  return folders;
}

// A name that is in the tree stands for itself, since real names hold brackets and question marks. A star is
// too likely a glob for that: a file called *.key must not take the label of all the keys.
void PathIndex::step(NodeId parent, std::string_view typed, const std::string& name,
                     std::vector<NodeId>& found, std::string& warning) const {
  const std::span<const NodeId> named = children(parent, name, false);
  const std::size_t wildcard = name.find_first_of(kWildcards);
  if (wildcard != std::string::npos && (named.empty() || name.find('*') != std::string::npos)) {
    for (const NodeId node : children(parent, std::string_view(name).substr(0, wildcard), true)) {
      if (nodes_[node].name == name) continue;
      if (!glob_matches(name, nodes_[node].name)) {
        if (warning.empty() && glob_matches(ascii_lower(name), ascii_lower(nodes_[node].name)))
          warning = shown(typed) + " does not match " + shown_path(node) + ", since letter case counts";
        continue;
      }
      if (!named.empty()) {
        refuse(shown_path(named.front()) + " is a name in the tree, and also a glob that matches " +
               shown_path(node) + "; write [*] for the star in that name, or ?* for the glob");
      }
      found.push_back(node);
    }
  }
  const auto exact = std::ranges::find_if(
      named, [&](NodeId node) { return last_name_of(entries_[node - 1].path) == typed; });
  if (named.size() < 2 || exact == named.end()) {
    found.insert(found.end(), named.begin(), named.end());
  } else {
    found.push_back(*exact);
    warning = shown_path(*exact) +
              " is in the tree twice, with its accents encoded in two ways, and this is "
              "only one of them";
  }
}

std::vector<PathIndex::NodeId> PathIndex::walk(const Parts& parts, std::string& warning) const {
  std::vector<NodeId> nodes{0};
  for (std::size_t i = 0; i < parts.size() && !nodes.empty(); ++i) {
    if (parts[i] == kAnyDepth) {
      if (i + 1 < parts.size()) nodes = folders_within(nodes);
      std::erase_if(nodes, [&](NodeId node) { return !is_folder(node); });
      continue;
    }
    const std::string name = normalised(parts[i]);
    std::vector<NodeId> found;
    for (const NodeId parent : nodes) step(parent, parts[i], name, found, warning);
    std::sort(found.begin(), found.end());
    nodes = std::move(found);
  }
  return nodes;
}

// In .gitignore a glob without a slash matches at any depth, so its writer may count on that.
std::string PathIndex::warning_of_depth(std::string_view glob, const std::vector<NodeId>& found) const {
  const std::string pattern = normalised(glob);
  for (NodeId node = 1; node < nodes_.size();) {
    if (nodes_[node].parent == 0 && std::binary_search(found.begin(), found.end(), node)) {
      node = nodes_[node].end;
    } else if (nodes_[node].parent != 0 && glob_matches(pattern, nodes_[node].name)) {
      return shown(glob) + " matches only at the top of the tree, and not " + shown_path(node) +
             "; start it with **/ for every depth, or with ./ for the top";
    } else {
      ++node;
    }
  }
  return {};
}

Selection PathIndex::select(std::string_view text) const {
  Selection selection;
  if (text.empty() || text.size() > kMaxPathBytes) return selection;
  std::vector<NodeId> nodes = walk(parts_of(text, "/"), selection.warning);
  bool wants_folder = text.ends_with('/');
  // A backslash is Windows's slash, unless the tree has it in a name.
  if (nodes.empty() && text.find('\\') != std::string_view::npos) {
    nodes = walk(parts_of(text, kBothSlashes), selection.warning);
    wants_folder |= text.ends_with('\\');
  }
  if (wants_folder) std::erase_if(nodes, [&](NodeId node) { return !is_folder(node); });
  if (selection.warning.empty() && !nodes.empty() &&
      text.find_first_of(kBothSlashes) == std::string_view::npos && text != kAnyDepth &&
      text.find_first_of(kWildcards) != std::string_view::npos &&
      children(0, normalised(text), false).empty())
    selection.warning = warning_of_depth(text, nodes);
  for (const NodeId node : nodes)
    selection.subtrees.push_back({std::max<NodeId>(node, 1) - 1, nodes_[node].end - 1});
  return selection;
}

std::string PathIndex::suggestion(std::string_view text) const {
  if (text.size() > kMaxPathBytes) return {};
  const Parts parts = parts_of(text, kBothSlashes);
  if (parts.empty()) return {};
  std::string ignored;
  for (auto rest = parts.begin() + 1; rest != parts.end(); ++rest) {
    const std::string_view shorter = text.substr(static_cast<std::size_t>(rest->data() - text.data()));
    if (*rest != kAnyDepth && !rest->starts_with('*') && !walk({rest, parts.end()}, ignored).empty())
      return "; paths start below the tree's own folder, as in " + shown(shorter);
  }
  if (parts.size() == 1 && !walk({kAnyDepth, parts.front()}, ignored).empty())
    return "; " + shown("**/" + std::string(parts.front())) + " matches at every depth";
  const std::string wanted = ascii_lower(normalised(parts.back()));
  for (NodeId node = 1; node < nodes_.size(); ++node) {
    if (ascii_lower(nodes_[node].name) == wanted) return "; did you mean " + shown_path(node) + "?";
  }
  return {};
}

}  // namespace latcrypt::api::tree
