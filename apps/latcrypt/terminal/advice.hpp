#pragma once

#include <string>

#include "latcrypt/error.hpp"

namespace latcrypt::cli {

/// The message of an error or a warning, followed by the way out in the command line's words. The library
/// knows no flag, so it gives only the reason.
std::string with_advice(const Error& error);

/// Turns the field that an error of ipfe::setup() starts with, such as x.max, into its flag.
DetailedError with_range_flags(const Error& error);

}  // namespace latcrypt::cli
