#pragma once

#include <functional>
#include <optional>

#include "base/secret.hpp"
#include "file/descriptor.hpp"
#include "file/gcm.hpp"

namespace latcrypt::archive {

/// Holds items back. Past a few megabytes they go to a nameless temporary file, under a key that only this
/// object has.
class Spool {
 public:
  void add(ByteView item);
  /// Passes on all the items in their order. Call it once.
  void drain(const std::function<void(ByteView)>& take);

 private:
  void spill();

  SecretBytes held_;
  std::size_t filled_ = 0;
  file::Gcm cipher_{Seed::random()};
  std::optional<file::Descriptor> file_;
  /// These are the sizes of the chunks in the file, without their tags.
  std::vector<std::size_t> chunks_;
};

}  // namespace latcrypt::archive
