#pragma once

#include <initializer_list>
#include <sstream>
#include <string>
#include <string_view>

// These functions format the numbers and cells of a table, in the same way under every locale.
namespace latcrypt::bench {

std::ostringstream plain_stream();

/// Writes three digits and the largest unit that keeps the value at 1 or more. Each unit is a thousand times
/// the one before.
std::string scaled(double value, std::initializer_list<std::string_view> units);
std::string duration(double ms);
/// Writes a ratio as in "12.5x".
std::string factor(double ratio);

/// Pads the text to `width` columns; a negative width aligns left.
std::string cell(std::string_view text, int width);
/// Drops the trailing spaces, and adds a newline.
std::string finish_line(const std::string& line);

}  // namespace latcrypt::bench
