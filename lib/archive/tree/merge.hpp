#pragma once

#include <sys/stat.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "archive/tree/entry.hpp"
#include "file/descriptor.hpp"

namespace latcrypt::api::tree {

/// This opens the folders below one folder, a name at a time, and never through a link.
class FolderCursor {
 public:
  FolderCursor(const std::string& path, std::string name);

  /// Returns a descriptor of the folder that holds `path`. It lasts until the next call.
  int folder_of(std::string_view path);
  [[nodiscard]] std::string name_of(std::string_view path) const;

 private:
  std::string name_;
  file::Descriptor top_;
  std::string open_path_;
  std::optional<file::Descriptor> open_;
};

struct MergeRules {
  bool overwrite = false;
  /// These files are never replaced.
  std::vector<struct stat> spared;
};

/// A folder must be open to its owner to be filled, moved or removed. This takes those bits away from the
/// folders that are not to have them.
void close_folders(std::span<const Entry> entries, FolderCursor& target);

/// Throws Cause::request if any of the entries may not be put into `target`.
void check_merge(const Entries& entries, FolderCursor& target, const MergeRules& rules);

/// Moves the entries from `stage` into `target`: all of them or, if that fails, none. The files that they
/// replace go into the empty folder `attic`. A folder that is there already keeps its mode.
void merge(const Entries& entries, FolderCursor& stage, FolderCursor& target, FolderCursor& attic,
           const MergeRules& rules);

}  // namespace latcrypt::api::tree
