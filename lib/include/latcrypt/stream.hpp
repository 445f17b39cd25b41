#pragma once

#include <cstddef>

#include "latcrypt/bytes.hpp"
#include "latcrypt/export.hpp"

namespace latcrypt {

/// Where bytes come from.
class LATCRYPT_API Source {
 public:
  virtual ~Source() = default;

  /// Reads at most `buffer.size()` bytes and returns how many. Zero means the end. Throws Error on failure.
  virtual std::size_t read(ByteSpan buffer) = 0;
};

/// Where bytes go.
class LATCRYPT_API Sink {
 public:
  virtual ~Sink() = default;

  /// Takes all of `bytes`, or throws Error.
  virtual void write(ByteView bytes) = 0;
};

}  // namespace latcrypt
