#pragma once

#include <string_view>

namespace latcrypt {

/// What Windows editors and spreadsheets put at the start of UTF-8 text.
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

constexpr bool starts_as_utf16(std::string_view text) {
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
}

}  // namespace latcrypt
