#pragma once

#include <string>
#include <string_view>

#include "latcrypt/export.hpp"

namespace latcrypt {

/// Makes users' text safe to show on a terminal. It writes as \xNN the bytes of control characters, of line
/// separators and of bidirectional overrides, and every byte that is not UTF-8.
LATCRYPT_API std::string printable(std::string_view text);

}  // namespace latcrypt
