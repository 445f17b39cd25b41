#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::policy {

/// Throws Cause::request, with the attribute as its subject. The message should name it too.
[[noreturn]] void refuse_attribute(const std::string& name, const std::string& message);

/// Returns the result of `action`. If that fails, the error gains the attribute as its subject and prefix.
template <class Action>
auto about(const std::string& name, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw DetailedError(error).under(name);
  }
}

/// Both throw an error whose message starts with the line and column of the byte at `offset`.
[[noreturn]] void refuse_at(std::string_view text, std::size_t offset, const Error& error);
[[noreturn]] void refuse_at(std::string_view text, std::size_t offset, const std::string& message);

/// Returns the result of `action`. If that fails, its message gains the line and column of `offset`.
template <class Action>
auto located(std::string_view text, std::size_t offset, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    refuse_at(text, offset, error);
  }
}

/// Returns a schema or policy without its BOM. It must be UTF-8, and within `limit`, a whole number of MiB.
std::string_view document(std::string_view text, std::size_t limit, const std::string& kind);

/// Writes a name as policies and JSON do: in double quotes, with `"` and `\` escaped.
std::string in_quotes(std::string_view name);

}  // namespace latcrypt::policy
