#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "latcrypt/bytes.hpp"
#include "table/csv.hpp"

// The items of a sealed table. Without restricted columns an item is a whole line. With them, each line is
// cut into fragments: one for the open columns, and one for each restricted attribute.
namespace latcrypt::archive {

/// This is an item's first byte. The header is repeated under each envelope, since readers share no key.
enum class ItemType : std::uint8_t { header, row, header_fragment, row_fragment, object_fragment };

/// A row may be as long as the empty rows before it, and each of its cells takes some framing.
inline constexpr std::size_t kMaxItemBytes = 3 * table::kMaxRowBytes;

struct FragmentCell {
  std::size_t column;
  /// It has its quotes and the blanks around it. A member of a JSON object has its name too.
  std::string_view written;
};

/// A line is its head, its cells with the separator between them, and its tail.
struct Fragment {
  ItemType type = ItemType::row_fragment;
  /// The fragments of one line have the same number.
  std::uint64_t line = 0;
  char separator = ',';
  /// The whole line has so many cells.
  std::size_t width = 0;
  std::string_view head{};
  std::string_view tail{};
  /// Their columns rise.
  std::vector<FragmentCell> cells{};

  /// Returns the item, in `buffer`.
  ByteView encode(SecretBytes& buffer) const;
  /// The views point into `item`. Throws Cause::damaged.
  void decode(ByteView item);
};

}  // namespace latcrypt::archive
