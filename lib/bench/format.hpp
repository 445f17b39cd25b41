#pragma once

#include <initializer_list>
#include <sstream>
#include <string>
#include <string_view>

// Numbers as people read them, whatever the locale.
namespace latcrypt::bench {

std::ostringstream plain_stream();

/// Three digits, in the largest of the units, each a thousand times the last, that keeps the value at 1 or
/// more.
std::string scaled(double value, std::initializer_list<std::string_view> units);
std::string duration(double ms);
/// Such as "12.5x".
std::string factor(double ratio);

/// Padded to `width` columns; a negative width aligns left.
std::string cell(std::string_view text, int width);
/// Without its trailing spaces, and with a newline.
std::string finish_line(const std::string& line);

}  // namespace latcrypt::bench
