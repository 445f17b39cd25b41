#pragma once

#include <optional>
#include <string>

#include "latcrypt/file.hpp"

namespace latcrypt::cli {

/// Remembers what is at a path, so that a change to several files can be undone if one of them fails. The
/// copy is on the disk already, without a name, so a full disk cannot prevent restore().
class Rollback {
 public:
  explicit Rollback(const std::string& path, bool secret = false);

  /// Removes the file, if a regular one was there.
  void remove() const;
  /// Puts the file back, or removes what has come if there was none.
  void restore();

 private:
  std::string path_;
  bool existed_;
  std::optional<FileSink> copy_;
};

}  // namespace latcrypt::cli
