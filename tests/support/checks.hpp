#pragma once

#include <cstdint>
#include <optional>

#include "base/hash.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::test {

/// Returns the cause of the Error that `action` throws, if it throws one.
template <class Action>
std::optional<Cause> failure_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.cause();
  }
  return std::nullopt;
}

/// Returns a seed that is the same in every run.
inline Seed seed(std::uint64_t number) { return Transcript("latcrypt test").add_number(number).seed(); }

}  // namespace latcrypt::test
