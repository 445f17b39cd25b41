#include "file/pending_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdio>

#include "base/hash.hpp"
#include "base/signals.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::file {
namespace {

constexpr mode_t kOwnerOnly = 0600;
constexpr std::size_t kCopySize = std::size_t{256} * 1024;

// This is a hidden name beside `path`. While it lasts, this thread takes no signal, so SIGINT cannot strand a
// file under it.
class TemporaryName {
 public:
  explicit TemporaryName(const std::string& path) {
    std::array<std::uint8_t, 12> random{};
    fill_random(random);
    path_ = folder_of(path) + ".latcrypt-" + to_hex(random);
  }
  TemporaryName(const TemporaryName&) = delete;
  TemporaryName& operator=(const TemporaryName&) = delete;
  ~TemporaryName() { unlink(path_.c_str()); }

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] Descriptor create(mode_t mode, const std::string& name) const {
    return {open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode), name};
  }

 private:
  std::string path_;
  BlockedSignals blocked_;
};

bool means_no_hard_links(int code) { return code == EPERM || code == ENOTSUP || code == ENOSYS; }

}  // namespace

std::string folder_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

void refuse_existing(const std::string& name) {
  throw DetailedError(Cause::request, "exists already", Reason::other, EEXIST).under(name);
}

PendingFile::PendingFile(std::string path, const std::string& name, const FileOptions& options, Method best)
    : path_(std::move(path)),
      options_(options),
      method_(best),
      replaced_(Permissions::of(path_)),
      file_(open_nameless(name)) {}

void PendingFile::publish() {
  if (auto current = Permissions::of(path_)) replaced_ = std::move(current);
  if (method_ == Method::copy || !publish_by_link()) publish_by_copy();
  if (options_.secret || options_.durable) {
    // The file is in place by now, so a folder that cannot be read or synchronised is no failure.
    const int folder = open(folder_of(path_).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) fsync(Descriptor(folder, file_.name()).number());
  }
}

Descriptor PendingFile::open_nameless(const std::string& name) {
  if (method_ == Method::link && access("/proc/self/fd", X_OK) == 0) {
    const int number = open(folder_of(path_).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, initial_mode());
    if (number >= 0 || (errno != EOPNOTSUPP && errno != EISDIR)) return {number, name};
  }
  method_ = Method::copy;
  return TemporaryName(path_).create(kOwnerOnly, name);
}

bool PendingFile::publish_by_link() {
  settle(file_);
  const std::string self = "/proc/self/fd/" + std::to_string(file_.number());
  const auto link_as = [&](const std::string& path) {
    return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW);
  };
  if (link_as(path_) == 0) return true;
  if (means_no_hard_links(errno)) return false;
  if (errno != EEXIST) system_failure(file_.name());
  if (!options_.overwrite) refuse_existing(file_.name());
  const TemporaryName temporary(path_);
  if (link_as(temporary.path()) != 0) {
    if (means_no_hard_links(errno)) return false;
    system_failure(file_.name());
  }
  move_into_place(temporary.path());
  return true;
}

void PendingFile::publish_by_copy() {
  const TemporaryName temporary(path_);
  const Descriptor copy = temporary.create(initial_mode(), file_.name());
  file_.check(lseek(file_.number(), 0, SEEK_SET));
  SecretBytes buffer(kCopySize);
  while (const std::size_t count = file_.read(buffer)) copy.write(ByteView(buffer).first(count));
  settle(copy);
  // Network file systems, which come this way, report a full disk only when asked.
  copy.check(fsync(copy.number()));
  move_into_place(temporary.path());
}

void PendingFile::settle(const Descriptor& file) const {
  if (!options_.secret && replaced_) replaced_->apply_to(file);
  if (options_.secret || options_.durable) file.check(fsync(file.number()));
}

void PendingFile::move_into_place(const std::string& temporary) const {
  if (options_.overwrite) return file_.check(rename(temporary.c_str(), path_.c_str()));
  // FAT has no hard links, NFS has no RENAME_NOREPLACE, and FAT through FUSE has neither.
  int result = renameat2(AT_FDCWD, temporary.c_str(), AT_FDCWD, path_.c_str(), RENAME_NOREPLACE);
  if (result != 0 && (errno == EINVAL || errno == ENOTSUP)) {
    result = link(temporary.c_str(), path_.c_str());
    if (const int code = errno; result != 0 && means_no_hard_links(code)) {
      throw DetailedError(Cause::system,
                          "this file system cannot create a file without the risk of replacing another",
                          Reason::no_exclusive_create, code)
          .under(file_.name());
    }
  }
  if (result != 0 && errno == EEXIST) refuse_existing(file_.name());
  file_.check(result);
}

// A file that will replace another starts private, since that one may be.
mode_t PendingFile::initial_mode() const { return options_.secret || replaced_ ? kOwnerOnly : 0666; }

}  // namespace latcrypt::file
