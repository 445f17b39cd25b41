#include "files/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "files/paths.hpp"

namespace latcrypt::cli {

// The folder itself is not locked, because a script that runs us may hold that lock.
FileLock::FileLock(const std::string& path) {
  constexpr std::size_t kLongestName = 200;
  const std::filesystem::path file = resolved(path);
  path_ = file.parent_path() / (".latcrypt-lock-" + file.filename().string().substr(0, kLongestName));
  while ((descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666)) >= 0) {
    struct stat held {};
    struct stat named {};
    if (flock(descriptor_, LOCK_EX) != 0 || fstat(descriptor_, &held) != 0) return;
    // The previous holder removes the file, and a lock on a removed file excludes nobody.
    if (stat(path_.c_str(), &named) == 0 && named.st_ino == held.st_ino) return;
    close(descriptor_);
  }
}

FileLock::~FileLock() {
  if (descriptor_ < 0) return;
  unlink(path_.c_str());
  close(descriptor_);
}

}  // namespace latcrypt::cli
