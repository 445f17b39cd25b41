#pragma once

#include <chrono>
#include <string_view>

#include "latcrypt/export.hpp"

namespace latcrypt {

/// Reads a day from 1900 to 2200, with or without a time, in any spelling that a date attribute takes.
/// Without a zone it is in UTC. Throws Cause::request.
LATCRYPT_API std::chrono::system_clock::time_point parse_time(std::string_view text);

}  // namespace latcrypt
