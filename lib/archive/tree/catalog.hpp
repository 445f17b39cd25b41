#pragma once

#include <cstdint>
#include <functional>

#include "archive/tree/entry.hpp"
#include "latcrypt/stream.hpp"

// An envelope's catalog lists its leaves, and the folders above them, in tree order. formats/spec/tree.md
// gives the layout.
namespace latcrypt::api::tree {

/// These bound a tree's catalogs together, in which a folder counts once for each envelope below it.
inline constexpr std::size_t kMaxEntries = std::size_t{1} << 22U;
inline constexpr std::size_t kMaxCatalogBytes = std::size_t{256} << 20U;

/// For each envelope in turn, calls begin() and writes its catalog. Throws Cause::request, before any of
/// that, past the limits.
void write_catalogs(const Entries& entries, const std::function<void(std::uint32_t envelope)>& begin,
                    Sink& out);

/// Joins the catalogs that a reader opens. Whoever has the public key can write one, so nothing in them is
/// believed: every error is Cause::damaged.
class CatalogReader {
 public:
  /// Reads the source to its end.
  void add(std::uint32_t envelope, Source& catalog);
  /// Returns a tree whose paths are plain and distinct, and in which only folders hold anything.
  Entries finish();

 private:
  Entries entries_;
  std::size_t bytes_ = 0;
};

}  // namespace latcrypt::api::tree
