#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "latcrypt/error.hpp"

namespace latcrypt::policy {

inline constexpr std::string_view kDigits = "0123456789";

/// Throws Cause::request.
[[noreturn]] void refuse(const std::string& message);
/// The same, after the line and column of the byte at `offset`.
[[noreturn]] void refuse_at(std::string_view text, std::size_t offset, const std::string& message);

/// The result of `action`. If it fails, its message gains the line and column of `offset`.
template <class Action>
auto located(std::string_view text, std::size_t offset, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    refuse_at(text, offset, error.what());
  }
}

/// The result of `action`. If it fails, its message gains the prefix "subject: ".
template <class Action>
auto about(const std::string& subject, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    refuse(subject + ": " + error.what());
  }
}

/// A schema or policy without its BOM. Throws unless it is UTF-8 and no longer than `limit`, a number of MiB.
std::string_view document(std::string_view text, std::size_t limit, const std::string& kind);

/// Users' text for a message: in single quotes, cut if long, and with nothing that a terminal would act on.
std::string shown(std::string_view text);
/// In double quotes, with `"` and `\` escaped, as policies and JSON write a name.
std::string in_quotes(std::string_view name);
std::string join(std::span<const std::string> parts, std::string_view between);

/// Whether it is UTF-8 with no control character, line separator or bidirectional override.
bool is_printable(std::string_view text);
/// The first character that would pass unseen or for a plain space, or that Unicode has not assigned; else 0.
/// The two joiners, which some scripts need, do not count.
char32_t first_hidden(std::string_view text);
/// As word processors replace ' and ".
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
/// Of at most nine digits.
int small_number(std::string_view digits);

}  // namespace latcrypt::policy
