#pragma once

#include <span>
#include <string_view>

#include "base/hash.hpp"
#include "base/secret.hpp"
#include "file/value.hpp"

namespace latcrypt::file {

/// The two keys that follow from the seed that a scheme encapsulates.
class FileKey {
 public:
  /// `binding` is the scheme's hash of whatever else the keys must depend on.
  FileKey(const Seed& seed, const Digest& binding);

  [[nodiscard]] const Seed& payload() const { return payload_; }

  /// Commits to the key and to every field of `header` but "mac", "sections" and those in `rewritten`, which
  /// eval or reencrypt change. The scheme must check those itself, and bind its sections.
  [[nodiscard]] Digest mac(Value header, std::span<const std::string_view> rewritten) const;

 private:
  Seed header_;
  Seed payload_;
};

}  // namespace latcrypt::file
