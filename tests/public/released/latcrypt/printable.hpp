#pragma once

#include <string>
#include <string_view>

#include "latcrypt/export.hpp"

namespace latcrypt {

/// Users' text for a message or a report: the bytes of each control character, C1 included, read as \xNN.
LATCRYPT_API std::string printable(std::string_view text);

}  // namespace latcrypt
