#include "file/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <system_error>

#include "latcrypt/reason.hpp"

namespace latcrypt::file {

void system_failure(const std::string& name, int code) {
  throw DetailedError(Cause::system, std::generic_category().message(code), Reason::other, code).under(name);
}

Descriptor::Descriptor(int number, const std::string& name) : number_(number) {
  if (number < 0) system_failure(name);
  name_ = name;
}

Descriptor Descriptor::duplicate(int number, const std::string& name) {
  return {fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), name};
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

struct stat Descriptor::status() const {
  struct stat status {};
  check(fstat(number_, &status));
  return status;
}

bool Descriptor::is_terminal() const { return isatty(number_) == 1; }

std::size_t Descriptor::read(ByteSpan buffer) const {
  while (true) {
    const ssize_t count = ::read(number_, buffer.data(), buffer.size());
    if (count >= 0) return static_cast<std::size_t>(count);
    wait_for(POLLIN);
  }
}

void Descriptor::write(ByteView bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(number_, bytes.data(), bytes.size());
    if (count < 0) {
      wait_for(POLLOUT);
    } else {
      bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
  }
}

// The call fails for anything but a pipe, and past the user's quota; either way nothing is lost.
void Descriptor::widen_pipe() const { fcntl(number_, F_SETPIPE_SZ, 1 << 20); }

void Descriptor::check(long result) const {
  if (result < 0) system_failure(name_);
}

// This runs after a failed read or write. A parent process may have left a standard stream non-blocking.
void Descriptor::wait_for(short event) const {
  if (errno == EINTR) return;
  if (errno != EAGAIN) system_failure(name_);
  pollfd request{number_, event, 0};
  poll(&request, 1, -1);
}

}  // namespace latcrypt::file
