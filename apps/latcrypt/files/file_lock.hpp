#pragma once

#include <string>

namespace latcrypt::cli {

/// While it lasts, another process that constructs one for the same path waits. The path itself need not
/// exist: the lock is on a hidden file beside it. Where that cannot be made or locked, nobody waits.
class FileLock {
 public:
  explicit FileLock(const std::string& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  std::string path_;
  int descriptor_ = -1;
};

}  // namespace latcrypt::cli
