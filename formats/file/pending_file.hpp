#pragma once

#include <optional>
#include <string>

#include "file/descriptor.hpp"
#include "file/permissions.hpp"
#include "latcrypt/file.hpp"

namespace latcrypt::file {

/// All of `path` up to its last slash, or "./".
std::string folder_of(const std::string& path);

/// Refuses a path that is taken: Cause::request, with EEXIST.
[[noreturn]] void refuse_existing(const std::string& name);

/// A regular file that has no name until it is published, so that no crash leaves a part of it behind.
class PendingFile {
 public:
  /// `link` gives the nameless file its name, which takes O_TMPFILE and /proc. Without those, `copy` writes
  /// it again.
  enum class Method { link, copy };

  /// `path` is not a symbolic link. Errors call the file `name`.
  PendingFile(std::string path, const std::string& name, const FileOptions& options,
              Method best = Method::link);

  [[nodiscard]] const Descriptor& descriptor() const { return file_; }
  void publish();

 private:
  Descriptor open_nameless(const std::string& name);
  /// Returns false if the file system has no hard links.
  bool publish_by_link();
  void publish_by_copy();
  void settle(const Descriptor& file) const;
  void move_into_place(const std::string& temporary) const;
  [[nodiscard]] mode_t initial_mode() const;

  std::string path_;
  FileOptions options_;
  Method method_;
  /// The file that is replaced hands these on, even if it is removed before publish().
  std::optional<Permissions> replaced_;
  Descriptor file_;
};

}  // namespace latcrypt::file
