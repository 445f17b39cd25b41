#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "latcrypt/error.hpp"

// These functions read users' text, and word the errors about it. Their time depends on the text.
namespace latcrypt {

inline constexpr std::string_view kDigits = "0123456789";

/// Throws Cause::request.
[[noreturn]] void refuse(const std::string& message, Reason reason = {});

/// Returns the result of `action`. If that fails, its message gains the prefix "PLACE: ".
template <class Action>
auto at_place(const std::string& place, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw DetailedError(error).saying(place + ": " + error.what());
  }
}

/// Quotes users' text for a message. The result is cut if long, and holds nothing that a terminal acts on.
std::string shown(std::string_view text);
std::string join(std::span<const std::string> parts, std::string_view between);

/// Counts the bytes before the first that is NUL or is not UTF-8.
std::size_t utf8_prefix_size(std::string_view text);
inline bool is_utf8(std::string_view text) { return utf8_prefix_size(text) == text.size(); }
/// Printable text is UTF-8 with no control character, line separator or bidirectional override.
bool is_printable(std::string_view text);
/// The first character that would pass unseen or for a plain space, or that Unicode has not assigned; else 0.
/// The two joiners, which some scripts need, do not count.
char32_t first_hidden(std::string_view text);
/// Word processors put curly quotes in place of ' and ".
bool starts_with_curly_quote(std::string_view text);
/// Bytes that are not UTF-8 come back as they are.
std::string to_nfc(std::string_view text);
std::string ascii_lower(std::string text);
/// The size of the ASCII white space or no-break space that `text` starts with, or 0.
std::size_t blank_size(std::string_view text);
std::string_view trim(std::string_view text);

/// Removes `prefix` from `text` if it is there.
bool take_prefix(std::string_view& text, std::string_view prefix);
/// Removes and returns the longest start of `text` that is made of `characters`.
std::string_view take_run(std::string_view& text, std::string_view characters);
/// `digits` must be at most nine digits.
int small_number(std::string_view digits);

}  // namespace latcrypt
