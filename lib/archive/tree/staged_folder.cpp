#include "archive/tree/staged_folder.hpp"

#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <filesystem>

#include "latcrypt/printable.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::api::tree {
namespace {

constexpr int kExtraction =
    ARCHIVE_EXTRACT_TIME | ARCHIVE_EXTRACT_NO_OVERWRITE | ARCHIVE_EXTRACT_SECURE_NODOTDOT;

}  // namespace

std::unique_lock<std::mutex> StagedFolder::lock() {
  std::unique_lock held(mutex_);
  if (cancelled_) throw DetailedError(Error(Cause::system, "cancelled", ECANCELED)).under(printable(path_));
  return held;
}

std::string StagedFolder::name_of(const Entry& entry) const {
  return printable(path_ + (path_.ends_with('/') ? "" : "/") + entry.path);
}

void StagedFolder::make_stage() {
  namespace fs = std::filesystem;
  std::error_code failure;
  const auto check_failure = [&] {
    if (failure) file::system_failure(printable(path_), failure.value());
  };
  fs::path output = fs::absolute(path_, failure);
  if (!failure) output = fs::weakly_canonical(output, failure);
  check_failure();
  if (!output.has_filename()) output = output.parent_path();
  fs::path base = output;
  while (!fs::exists(fs::symlink_status(base, failure)) && base.has_relative_path())
    base = base.parent_path();
  if (!fs::is_directory(base, failure)) file::system_failure(printable(path_), ENOTDIR);
  base_ = base;
  missing_ = base == output ? "" : output.lexically_relative(base).string();

  std::string stage = base / ".latcrypt-XXXXXX";
  if (mkdtemp(stage.data()) == nullptr) {
    const int code = errno;
    file::system_failure(printable(path_), code);
  }
  stage_ = stage;
  top_ = fs::path(stage_) / "new" / missing_ / "";
  fs::create_directory(stage_ + "/old", failure);
  if (!failure) fs::create_directories(fs::path(top_).parent_path(), failure);
  check_failure();
}

void StagedFolder::begin(const Entries& entries) {
  const auto held = lock();
  entries_ = &entries;
  lost_metadata_ = false;
  make_stage();
  for (const Entry& entry : entries) {
    // For a longer path libarchive would change the working directory, which all threads share.
    if (top_.size() + entry.path.size() >= PATH_MAX) file::system_failure(name_of(entry), ENAMETOOLONG);
  }
  if (missing_.empty()) {
    FolderCursor target(base_, printable(path_));
    check_merge(entries, target, rules_);
  }
  description_ = own(libarchive().archive_entry_new());
  disk_ = own(libarchive().archive_write_disk_new());
  libarchive().archive_write_disk_set_options(disk_.get(), kExtraction | ARCHIVE_EXTRACT_PERM);
}

// libarchive only warns if it cannot set a mode or a time, as on FAT.
void StagedFolder::check(int result) {
  lost_metadata_ |= result == ARCHIVE_WARN;
  if (result < ARCHIVE_WARN)
    archive_failure(disk_.get(), current_ != nullptr ? name_of(*current_) : printable(path_));
}

void StagedFolder::add(const Entry& entry) {
  const Libarchive& lib = libarchive();
  current_ = &entry;
  describe(entry, top_ + entry.path, description_.get());
  if (entry.type == Type::folder)
    lib.archive_entry_set_mode(description_.get(), AE_IFDIR | S_IRWXU | (entry.mode & 01777U));
  check(lib.archive_write_header(disk_.get(), description_.get()));
  // libarchive shows that the name was taken by asking for no content.
  if (static_cast<std::uint64_t>(lib.archive_entry_size(description_.get())) != entry.size) {
    throw DetailedError(
        Error(Cause::system, "this file system takes it for another name of the tree", EEXIST))
        .under(name_of(entry));
  }
}

void StagedFolder::begin_entry(const Entry& entry) {
  const auto held = lock();
  if (entry.type != Type::link) add(entry);
}

void StagedFolder::write(ByteView bytes) {
  const auto held = lock();
  if (libarchive().archive_write_data(disk_.get(), bytes.data(), bytes.size()) != std::ssize(bytes))
    archive_failure(disk_.get(), name_of(*current_));
}

void StagedFolder::end_entry() {
  const auto held = lock();
  check(libarchive().archive_write_finish_entry(disk_.get()));
}

// Links come last, so no file can have been written through one.
void StagedFolder::finish() {
  const auto held = lock();
  libarchive().archive_write_disk_set_options(disk_.get(), kExtraction | ARCHIVE_EXTRACT_SECURE_SYMLINKS);
  for (const Entry& entry : *entries_) {
    if (entry.type == Type::link) add(entry);
  }
  current_ = nullptr;
  check(libarchive().archive_write_close(disk_.get()));
  FolderCursor stage(top_, printable(path_));
  if (!missing_.empty() && move_new_folder()) {
    close_folders(*entries_, stage);
  } else {
    FolderCursor attic(stage_ + "/old", printable(path_));
    FolderCursor target(base_ + "/" + missing_, printable(path_));
    merge(*entries_, stage, target, attic, rules_);
  }
  remove_stage();
}

// One rename makes the whole output appear. If another run has made the folder since, it is left to merge().
bool StagedFolder::move_new_folder() {
  for (std::size_t end = 0; end != std::string::npos;) {
    end = missing_.find('/', end + 1);
    const std::string part = "/" + missing_.substr(0, end);
    if (std::error_code ignored; std::filesystem::exists(base_ + part, ignored)) continue;
    if (rename((stage_ + "/new" + part).c_str(), (base_ + part).c_str()) == 0) return true;
    if (const int code = errno; code != ENOTEMPTY && code != EEXIST)
      file::system_failure(printable(path_), code);
  }
  return false;
}

void StagedFolder::remove_stage() {
  disk_.reset();
  std::error_code ignored;
  if (!stage_.empty()) std::filesystem::remove_all(stage_, ignored);
  stage_.clear();
}

void StagedFolder::clear() {
  const std::lock_guard held(mutex_);
  remove_stage();
}

void StagedFolder::cancel() {
  const std::lock_guard held(mutex_);
  cancelled_ = true;
  remove_stage();
}

}  // namespace latcrypt::api::tree
