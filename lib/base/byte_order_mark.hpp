#pragma once

#include <string_view>

namespace latcrypt {

/// What Windows editors and spreadsheets put at the start of UTF-8 text.
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace latcrypt
