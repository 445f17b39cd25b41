#include "files/rollback.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "files/paths.hpp"

namespace latcrypt::cli {

Rollback::Rollback(const std::string& path, bool secret)
    : path_(resolved(path)), existed_(access(path.c_str(), F_OK) == 0) {
  if (!is_regular_file(path)) return;
  FileSink copy(path, {.secret = secret, .durable = true});
  // A link to an open descriptor, such as /dev/stdout, is written to and never replaced.
  if (!copy.replaces_file()) return;
  FileSource in(path);
  SecretBytes buffer(std::size_t{64} << 10U);
  while (const std::size_t count = in.read(buffer)) copy.write(ByteView(buffer).first(count));
  copy_ = std::move(copy);
}

void Rollback::remove() const {
  if (!copy_ || unlink(path_.c_str()) == 0) return;
  const int code = errno;
  throw file_error(Cause::system, path_, std::strerror(code), code);
}

void Rollback::restore() {
  if (copy_) copy_->commit();
  if (!existed_) unlink(path_.c_str());
}

}  // namespace latcrypt::cli
