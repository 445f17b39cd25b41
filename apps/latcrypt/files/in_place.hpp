#pragma once

#include <sys/stat.h>

#include <string>

// These classes guard a file that a verb reads and then replaces.
namespace latcrypt::cli {

/// Notices that a file has been written to, or replaced.
class FileStamp {
 public:
  explicit FileStamp(std::string path);

  /// Throws Cause::system if the file is no longer as it was.
  void expect_unchanged() const;

 private:
  std::string path_;
  struct stat status_ {};
};

/// While it lasts, another that is constructed for the same file waits, and then locks what has replaced it.
/// The lock is on the file itself, so a kill leaves nothing behind. Where it cannot be taken, nobody waits.
class InPlaceLock {
 public:
  explicit InPlaceLock(std::string path);
  InPlaceLock(const InPlaceLock&) = delete;
  InPlaceLock& operator=(const InPlaceLock&) = delete;
  ~InPlaceLock();

  /// Call it once the file has been replaced. It warns if hard links still lead to the old one.
  void warn_of_other_names() const;

 private:
  std::string path_;
  int descriptor_ = -1;
  bool has_other_names_ = false;
};

}  // namespace latcrypt::cli
