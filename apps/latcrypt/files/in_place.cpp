#include "files/in_place.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <tuple>

#include "files/paths.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {

FileStamp::FileStamp(std::string path) : path_(std::move(path)) { stat(path_.c_str(), &status_); }

void FileStamp::expect_unchanged() const {
  const auto fields = [](const struct stat& status) {
    return std::tuple(status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec,
                      status.st_mtim.tv_nsec);
  };
  if (fields(FileStamp(path_).status_) != fields(status_))
    throw file_error(Cause::system, path_, "changed while it was being read, and is left as it is now");
}

InPlaceLock::InPlaceLock(std::string path) : path_(std::move(path)) {
  while ((descriptor_ = open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)) >= 0) {
    const bool locked = flock(descriptor_, LOCK_EX) == 0;
    struct stat held {};
    struct stat named {};
    if (fstat(descriptor_, &held) != 0 || stat(path_.c_str(), &named) != 0) return;
    has_other_names_ = held.st_nlink > 1;
    if (!locked || (named.st_dev == held.st_dev && named.st_ino == held.st_ino)) return;
    close(descriptor_);
  }
}

InPlaceLock::~InPlaceLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

void InPlaceLock::warn_of_other_names() const {
  if (has_other_names_) console::warning(path_ + ": its other hard links still hold the old file");
}

}  // namespace latcrypt::cli
