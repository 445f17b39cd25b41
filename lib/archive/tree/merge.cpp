#include "archive/tree/merge.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "latcrypt/printable.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::api::tree {
namespace {

/// One rename moves the entry `first`, and with it those up to `end`.
struct Move {
  std::size_t first = 0;
  std::size_t end = 0;
  bool replaces = false;
};

struct Rename {
  FolderCursor* from;
  std::string from_path;
  FolderCursor* to;
  std::string to_path;

  [[nodiscard]] Rename reversed() const { return {to, to_path, from, from_path}; }

  /// Returns an errno, or 0. NFS has no RENAME_NOREPLACE, so there the plan's look at the place must do.
  [[nodiscard]] int attempt() const {
    const int source = from->folder_of(from_path);
    const int target = to->folder_of(to_path);
    const std::string old_name(last_name_of(from_path));
    const std::string new_name(last_name_of(to_path));
    if (renameat2(source, old_name.c_str(), target, new_name.c_str(), RENAME_NOREPLACE) == 0) return 0;
    if (errno != EINVAL && errno != ENOTSUP) return errno;
    return renameat(source, old_name.c_str(), target, new_name.c_str()) == 0 ? 0 : errno;
  }
};

void check_replacement(const struct stat& old, const std::string& name, const MergeRules& rules) {
  const auto refuse_it = [&](const std::string& message, Reason reason) {
    throw DetailedError(Cause::request, message, reason, EEXIST).under(name);
  };
  if (S_ISDIR(old.st_mode)) refuse_it("is a folder, which no file replaces; move it away", Reason::other);
  if (std::ranges::any_of(rules.spared, [&](const auto& other) { return file::same_file(old, other); }))
    refuse_it("is an input, which would be lost; name another folder", Reason::other);
  if (!rules.overwrite) refuse_it("exists already", Reason::file_in_the_way);
}

std::vector<Move> plan_moves(const Entries& entries, FolderCursor& target, const MergeRules& rules) {
  std::vector<Move> moves;
  for (std::size_t i = 0; i < entries.size();) {
    const Entry& entry = entries[i];
    const std::string name(last_name_of(entry.path));
    struct stat old {};
    const bool exists = fstatat(target.folder_of(entry.path), name.c_str(), &old, AT_SYMLINK_NOFOLLOW) == 0;
    if (const int code = errno; !exists && code != ENOENT)
      file::system_failure(target.name_of(entry.path), code);
    const std::size_t first = i++;
    if (exists && S_ISDIR(old.st_mode) && entry.type == Type::folder) continue;
    if (exists) check_replacement(old, target.name_of(entry.path), rules);
    while (i < entries.size() && lies_below(entries[i].path, entry.path)) ++i;
    moves.push_back({first, i, exists});
  }
  return moves;
}

}  // namespace

FolderCursor::FolderCursor(const std::string& path, std::string name)
    : name_(std::move(name)), top_(open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC), name_) {}

std::string FolderCursor::name_of(std::string_view path) const {
  return name_ + (name_.ends_with('/') ? "" : "/") + printable(path);
}

int FolderCursor::folder_of(std::string_view path) {
  const std::string_view folder = parent_of(path);
  if (folder.empty()) return top_.number();
  if (open_ && folder == open_path_) return open_->number();
  open_.reset();
  std::optional<file::Descriptor> reached;
  for (std::size_t start = 0; start < folder.size();) {
    const std::string name(folder.substr(start, folder.find('/', start) - start));
    const int number = openat(reached ? reached->number() : top_.number(), name.c_str(),
                              O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (const int code = errno; number < 0) file::system_failure(name_of(folder), code);
    reached.emplace(number, name_);
    start += name.size() + 1;
  }
  open_path_ = folder;
  return open_.emplace(std::move(*reached)).number();
}

// The tree is in place by now, and a file system without modes is no reason to take it away.
void close_folders(std::span<const Entry> entries, FolderCursor& target) {
  for (std::size_t i = entries.size(); i-- > 0;) {
    const Entry& entry = entries[i];
    if (entry.type != Type::folder || (entry.mode & S_IRWXU) == S_IRWXU) continue;
    const std::string name(last_name_of(entry.path));
    const int folder =
        openat(target.folder_of(entry.path), name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder >= 0) fchmod(file::Descriptor(folder, {}).number(), entry.mode & 01777U);
  }
}

void check_merge(const Entries& entries, FolderCursor& target, const MergeRules& rules) {
  plan_moves(entries, target, rules);
}

void merge(const Entries& entries, FolderCursor& stage, FolderCursor& target, FolderCursor& attic,
           const MergeRules& rules) {
  const std::vector<Move> moves = plan_moves(entries, target, rules);
  std::vector<Rename> done;
  done.reserve(2 * moves.size());
  try {
    for (const Move& move : moves) {
      const std::string& path = entries[move.first].path;
      const auto perform = [&](Rename rename) {
        if (const int code = rename.attempt()) file::system_failure(target.name_of(path), code);
        done.push_back(std::move(rename));
      };
      if (move.replaces) perform({&target, path, &attic, std::to_string(move.first)});
      perform({&stage, path, &target, path});
    }
  } catch (...) {
    for (; !done.empty(); done.pop_back()) static_cast<void>(done.back().reversed().attempt());
    throw;
  }
  for (const Move& move : moves)
    close_folders(std::span(entries).subspan(move.first, move.end - move.first), target);
}

}  // namespace latcrypt::api::tree
