#include "archive/tree/source_tree.hpp"

#include <fcntl.h>

#include <algorithm>

#include <fmt/core.h>
#include "archive/tree/catalog.hpp"
#include "archive/tree/libarchive.hpp"
#include "base/text.hpp"
#include "latcrypt/printable.hpp"

namespace latcrypt::api::tree {
namespace {

file::Descriptor open_top(const std::string& path) {
  const int number = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (number < 0 && errno == ENOTDIR)
    throw DetailedError(Error(Cause::request, "is not a folder")).under(printable(path));
  return {number, printable(path)};
}

Type type_of(mode_t mode) {
  if (S_ISREG(mode)) return Type::file;
  if (S_ISDIR(mode)) return Type::folder;
  return S_ISLNK(mode) ? Type::link : Type::skipped;
}

Entry entry_of(std::string_view path, const struct stat& status, const char* target) {
  const Type type = type_of(status.st_mode);
  return {.path = std::string(path),
          .target = type == Type::link ? target : "",
          .size = type == Type::file ? static_cast<std::uint64_t>(status.st_size) : 0,
          .seconds = status.st_mtim.tv_sec,
          .nanoseconds = static_cast<std::uint32_t>(status.st_mtim.tv_nsec),
          .mode = static_cast<std::uint16_t>(status.st_mode & 07777U),
          .type = type,
          .device = status.st_dev,
          .inode = status.st_ino};
}

}  // namespace

SourceTree::SourceTree(const std::string& path) : path_(path), top_(open_top(path)) {
  if (!path_.ends_with('/')) path_ += '/';
}

std::string SourceTree::name_of(std::string_view path) const { return printable(path_ + std::string(path)); }

Entries SourceTree::walk(const Engine& engine, const std::vector<std::string>& left_out) const {
  std::vector<struct stat> outputs;
  for (const std::string& path : left_out) {
    struct stat status {};
    if (stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) outputs.push_back(status);
  }

  const Libarchive& lib = libarchive();
  const Owned<::archive> disk = own(lib.archive_read_disk_new());
  const Owned<::archive_entry> found = own(lib.archive_entry_new());
  lib.archive_read_disk_set_behavior(disk.get(), ARCHIVE_READDISK_NO_XATTR | ARCHIVE_READDISK_NO_ACL |
                                                     ARCHIVE_READDISK_NO_FFLAGS | ARCHIVE_READDISK_NO_SPARSE);
  const std::string start = path_ + ".";
  if (lib.archive_read_disk_open(disk.get(), start.c_str()) != ARCHIVE_OK)
    archive_failure(disk.get(), top_.name());

  Entries entries;
  while (true) {
    const int result = lib.archive_read_next_header2(disk.get(), found.get());
    if (result == ARCHIVE_EOF) break;
    if (result != ARCHIVE_OK) {
      // Only libarchive's own sentence says which file it was.
      const char* message = lib.archive_error_string(disk.get());
      const std::string_view sentence = message != nullptr ? message : "";
      const std::size_t end = sentence.rfind(": ");
      const bool names_file =
          sentence.starts_with(start + "/") && end > start.size() && end < sentence.size();
      const std::string name = name_of(names_file ? sentence.substr(0, end).substr(start.size() + 1) : "");
      // libarchive keeps no errno for a folder that opens and then fails.
      if (names_file && lib.archive_errno(disk.get()) <= 0)
        throw DetailedError(Error(Cause::system, "cannot be read")).under(name);
      archive_failure(disk.get(), name);
    }
    const struct stat& status = *lib.archive_entry_stat(found.get());
    if (S_ISDIR(status.st_mode)) lib.archive_read_disk_descend(disk.get());
    std::string_view path = lib.archive_entry_pathname(found.get());
    if (path.size() <= start.size()) continue;
    path.remove_prefix(start.size() + 1);
    if (path.size() > kMaxPathBytes)
      refuse(fmt::format("the path {} is over the limit of {} bytes", shown(path), kMaxPathBytes));
    if (entries.size() == kMaxEntries)
      refuse(fmt::format("{}: holds more than the limit of {} files and folders", top_.name(), kMaxEntries));

    Entry& entry = entries.emplace_back(entry_of(path, status, lib.archive_entry_symlink(found.get())));
    if (entry.type == Type::skipped) {
      engine.log(LogLevel::warning, name_of(path) + " is a pipe, a socket or a device, and is left out");
    } else if (std::ranges::any_of(outputs,
                                   [&](const auto& other) { return file::same_file(status, other); })) {
      engine.log(LogLevel::warning, name_of(path) + " is the output, and is left out");
      entry.type = Type::skipped;
    }
    engine.progress({"listing", 0, 0});
  }
  std::sort(entries.begin(), entries.end(),
            [](const Entry& a, const Entry& b) { return precedes(a.path, b.path); });
  // A folder that changes while it is listed may give a name twice, which no reader would accept.
  const auto twice = std::ranges::adjacent_find(entries, {}, &Entry::path);
  if (twice != entries.end())
    throw DetailedError(Error(Cause::system, "changed while it was being read")).under(name_of(twice->path));
  mark_parents(entries);
  return entries;
}

// The flags keep a pipe or a link that has taken the file's place from doing harm before it is noticed.
SourceTree::File::File(const SourceTree& tree, const Entry& entry)
    : entry_(entry), file_([&] {
        const std::string name = tree.name_of(entry.path);
        return file::Descriptor(openat(tree.top_.number(), entry.path.c_str(),
                                       O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC),
                                name);
      }()) {
  check_unchanged();
}

void SourceTree::File::read(ByteSpan buffer) const {
  while (!buffer.empty()) {
    const std::size_t count = file_.read(buffer);
    if (count == 0) changed();
    buffer = buffer.subspan(count);
  }
}

void SourceTree::File::check_unchanged() const {
  const Entry now = entry_of({}, file_.status(), "");
  const auto stamp = [](const Entry& entry) {
    return std::tie(entry.type, entry.device, entry.inode, entry.size, entry.seconds, entry.nanoseconds);
  };
  if (stamp(now) != stamp(entry_)) changed();
}

void SourceTree::File::changed() const {
  throw DetailedError(
      Error(Cause::system, "changed while the tree was being read; seal it when it is at rest"))
      .under(file_.name());
}

}  // namespace latcrypt::api::tree
