#pragma once

#include <optional>
#include <string>

#include "files/file_lock.hpp"
#include "files/rollback.hpp"

namespace latcrypt::cli {

/// One use of --extend, by the fingerprints of the public keys before and after.
struct Extension {
  std::string master_path;
  std::string from;
  std::string to;
};

/// Throws Reason::stale_master_key if a record in the master key's folder shows another extension of that
/// key. Two extensions would give different values the same codes.
void refuse_second_extension(const Extension& extension);

/// Checks an extension again under a lock, and enters it in NAME.extended beside the master key, as
/// formats/SPEC.md specifies. It warns if no record can be kept there.
class ExtensionRecord {
 public:
  explicit ExtensionRecord(const Extension& extension);

  /// Takes the entry back, for an extension whose keys were not written.
  void withdraw();

 private:
  std::optional<FileLock> lock_;
  std::optional<Rollback> previous_;
};

}  // namespace latcrypt::cli
