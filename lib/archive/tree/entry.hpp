#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace latcrypt::api::tree {

/// A path, or a link's target, fits in Linux's PATH_MAX with its NUL.
inline constexpr std::size_t kMaxPathBytes = 4095;

/// The values are stored. `skipped` stands for what a walk found and a sealed tree cannot hold.
enum class Type : std::uint8_t { skipped = 0, file = 1, folder = 2, link = 3 };

/// An entry is one file, folder or symbolic link of a tree.
struct Entry {
  /// The path is relative to the tree, and holds whatever bytes the file system had.
  std::string path{};
  /// Only a link has a target, and only a file has a size.
  std::string target{};
  std::uint64_t size = 0;
  std::int64_t seconds = 0;
  std::uint32_t nanoseconds = 0;
  std::uint32_t envelope = 0;
  std::uint16_t mode = 0;
  Type type = Type::skipped;
  /// A parent is a folder that holds something. It has no attributes, and so no envelope, of its own.
  bool is_parent = false;
  /// These identify the file that a walk saw. They are not stored.
  std::uint64_t device = 0;
  std::uint64_t inode = 0;

  /// A leaf is a file, a link or an empty folder.
  [[nodiscard]] bool is_leaf() const { return type != Type::skipped && !is_parent; }
};

/// Entries stand in tree order, and each one's folders are among them.
using Entries = std::vector<Entry>;

/// Tree order compares bytes, with the slash as the lowest. What is in a folder thus follows it at once.
bool precedes(std::string_view a, std::string_view b);
bool lies_below(std::string_view path, std::string_view folder);
/// Both split a path at its last slash. The top of the tree is the empty path.
std::string_view parent_of(std::string_view path);
std::string_view last_name_of(std::string_view path);
/// Says whether the path is made of names alone, so that it cannot lead out of a folder without a link.
bool is_plain_path(std::string_view path);

/// Sets `is_parent`.
void mark_parents(Entries& entries);

}  // namespace latcrypt::api::tree
