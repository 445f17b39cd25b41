#include "authority/ledger_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "latcrypt/printable.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::authority {

LedgerFile::LedgerFile(const std::string& path) : file_(open_locked(path)) {}

file::Descriptor LedgerFile::open_locked(const std::string& path) {
  const std::string name = printable(path);
  while (true) {
    int number = ::open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK);
    write_error_ = number < 0 ? errno : 0;
    if (number < 0) number = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (number < 0 && errno == ENOENT)
      throw DetailedError(Cause::system, "the ledger is missing", Reason::missing_ledger, ENOENT).under(name);
    file::Descriptor opened(number, name);
    if (!S_ISREG(opened.status().st_mode))
      throw DetailedError(Cause::request, "a ledger must be a regular file", Reason::other).under(name);
    while (flock(number, LOCK_EX) != 0) {
      if (errno != EINTR) file::system_failure(name + ": cannot be locked");
    }
    // The file may have been replaced during the wait, and a lock on the old one excludes nobody.
    struct stat named {};
    if (stat(path.c_str(), &named) == 0 && file::same_file(named, opened.status())) return opened;
  }
}

LedgerFile::Stamp LedgerFile::stamp() const {
  const struct stat status = file_.status();
  return {status.st_dev, status.st_ino, static_cast<std::uint64_t>(status.st_size),
          static_cast<std::uint64_t>(status.st_ctim.tv_sec),
          static_cast<std::uint64_t>(status.st_ctim.tv_nsec)};
}

void LedgerFile::write_at(std::uint64_t offset, std::string_view text) {
  if (write_error_ != 0) file::system_failure(name(), write_error_);
  const auto end = static_cast<off_t>(offset);
  if (file_.status().st_size > end) file_.check(ftruncate(file_.number(), end));
  file_.check(lseek(file_.number(), end, SEEK_SET));
  try {
    file_.write(bytes_of(text));
    file_.check(fsync(file_.number()));
  } catch (const Error&) {
    // If this fails too, the next reader finds a torn line, or an entry whose key was never released.
    [[maybe_unused]] const int ignored = ftruncate(file_.number(), end);
    throw;
  }
}

}  // namespace latcrypt::authority
