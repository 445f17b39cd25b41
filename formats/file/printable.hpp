#pragma once

#include <string>
#include <string_view>

namespace latcrypt::file {

/// Users' text for a message or a report: the bytes of each control character, C1 included, read as \xNN.
std::string printable(std::string_view text);

}  // namespace latcrypt::file
