#pragma once

#include <cstddef>

namespace latcrypt {

/// Says that these bytes are public, though they were computed from a secret. Each call gives its reason.
///
/// It does nothing, but the compiler cannot know that, so no branch on the bytes moves before it.
/// tests/secrets links a version that tells valgrind.
void declassify(const void* data, std::size_t size) noexcept;

template <class T>
[[nodiscard]] T declassified(T value) {
  declassify(&value, sizeof value);
  return value;
}

}  // namespace latcrypt
