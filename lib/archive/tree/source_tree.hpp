#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>
#include <vector>

#include "archive/tree/entry.hpp"
#include "core/engine.hpp"
#include "file/descriptor.hpp"

namespace latcrypt::api::tree {

/// This is a folder on disk that is to be sealed.
class SourceTree {
 public:
  /// The path itself may be a symbolic link. No link below it is followed.
  explicit SourceTree(const std::string& path);

  /// Lists all that is in the folder. Special files, and the files at the paths `left_out`, are `skipped`
  /// with a warning. Throws Cause::system if any part cannot be listed.
  [[nodiscard]] Entries walk(const Engine& engine, const std::vector<std::string>& left_out) const;

  /// This reads one file, and throws Cause::system unless it stays as the walk saw it.
  class File {
   public:
    File(const SourceTree& tree, const Entry& entry);
    /// Fills the buffer with the next bytes.
    void read(ByteSpan buffer) const;
    void check_unchanged() const;

   private:
    [[noreturn]] void changed() const;

    const Entry& entry_;
    file::Descriptor file_;
  };

 private:
  [[nodiscard]] std::string name_of(std::string_view path) const;

  std::string path_;
  file::Descriptor top_;
};

}  // namespace latcrypt::api::tree
