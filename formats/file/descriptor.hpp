#pragma once

#include <sys/stat.h>

#include <cerrno>
#include <cstddef>
#include <string>
#include <utility>

#include "latcrypt/bytes.hpp"

namespace latcrypt::file {

/// Throws Cause::system as "NAME: the system's reason", with that subject and that errno.
[[noreturn]] void system_failure(const std::string& name, int code = errno);

inline bool same_file(const struct stat& a, const struct stat& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/// Owns a file descriptor, and the name by which its errors call it.
class Descriptor {
 public:
  /// Takes the result of a call such as open(), and throws if that failed.
  Descriptor(int number, const std::string& name);
  /// Shares the open file, and its position, with a descriptor that stays the caller's.
  static Descriptor duplicate(int number, const std::string& name);
  Descriptor(Descriptor&& other) noexcept
      : number_(std::exchange(other.number_, -1)), name_(std::move(other.name_)) {}
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] struct stat status() const;
  [[nodiscard]] bool is_terminal() const;

  [[nodiscard]] std::size_t read(ByteSpan buffer) const;
  void write(ByteView bytes) const;
  /// If this is a pipe, lets it hold a whole batch of chunks.
  void widen_pipe() const;
  /// Throws if a call on this file returned a negative `result`.
  void check(long result) const;

 private:
  void wait_for(short event) const;

  int number_;
  std::string name_;
};

}  // namespace latcrypt::file
