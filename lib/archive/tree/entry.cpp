#include "archive/tree/entry.hpp"

#include <algorithm>

namespace latcrypt::api::tree {

bool precedes(std::string_view a, std::string_view b) {
  const auto [left, right] = std::mismatch(a.begin(), a.end(), b.begin(), b.end());
  if (left == a.end() || right == b.end()) return right != b.end();
  const auto rank = [](char c) { return c == '/' ? -1 : int{static_cast<unsigned char>(c)}; };
  return rank(*left) < rank(*right);
}

bool lies_below(std::string_view path, std::string_view folder) {
  return path.size() > folder.size() && path[folder.size()] == '/' && path.starts_with(folder);
}

std::string_view parent_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string_view last_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool is_plain_path(std::string_view path) {
  if (path.size() > kMaxPathBytes || path.find('\0') != std::string_view::npos) return false;
  while (true) {
    const std::string_view name = path.substr(0, path.find('/'));
    if (name.empty() || name == "." || name == "..") return false;
    if (name.size() == path.size()) return true;
    path.remove_prefix(name.size() + 1);
  }
}

void mark_parents(Entries& entries) {
  const Entry* next = nullptr;
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    if (entry->type == Type::skipped) continue;
    entry->is_parent = next != nullptr && lies_below(next->path, entry->path);
    next = &*entry;
  }
}

}  // namespace latcrypt::api::tree
