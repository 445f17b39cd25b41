#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>

#include "file/descriptor.hpp"

namespace latcrypt::file {

/// Who may use a file: its owner, group, mode and POSIX access control list (ACL).
class Permissions {
 public:
  /// Returns nothing if there is no file at `path`.
  static std::optional<Permissions> of(const std::string& path);

  /// Gives them to a new, private file. Where they cannot all be kept, nobody gains a right.
  void apply_to(const Descriptor& file) const;

 private:
  [[nodiscard]] bool apply_acl_to(const Descriptor& file) const;

  struct stat status_ {};
  /// The ACL is empty if the file has none, and absent if it could not be read.
  std::optional<std::string> acl_;
};

}  // namespace latcrypt::file
