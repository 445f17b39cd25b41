#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "latcrypt/bytes.hpp"
#include "latcrypt/export.hpp"

namespace latcrypt {

/// Where bytes come from.
class LATCRYPT_API Source {
 public:
  virtual ~Source() = default;

  /// Reads at most `buffer.size()` bytes and returns how many. Zero means the end. Throws Error on failure.
  virtual std::size_t read(ByteSpan buffer) = 0;

  /// Unless it is empty, errors about the content begin with "NAME: ".
  [[nodiscard]] virtual std::string name() const { return {}; }
  /// How many bytes there are in all, or 0 if that is not known. It serves progress reports only.
  [[nodiscard]] virtual std::uint64_t size_hint() const { return 0; }
};

/// Where bytes go.
class LATCRYPT_API Sink {
 public:
  virtual ~Sink() = default;

  /// Takes all of `bytes`, or throws Error.
  virtual void write(ByteView bytes) = 0;
};

/// Reads bytes that the caller keeps alive.
class LATCRYPT_API MemorySource final : public Source {
 public:
  explicit MemorySource(ByteView bytes) : bytes_(bytes) {}

  std::size_t read(ByteSpan buffer) override {
    const std::size_t count = std::min(buffer.size(), bytes_.size() - position_);
    std::copy_n(bytes_.subspan(position_).begin(), count, buffer.begin());
    position_ += count;
    return count;
  }
  [[nodiscard]] std::uint64_t size_hint() const override { return bytes_.size(); }

 private:
  ByteView bytes_;
  std::size_t position_ = 0;
};

/// Collects bytes in memory that is wiped afterwards, since they may be a key or a plaintext.
class LATCRYPT_API MemorySink final : public Sink {
 public:
  void write(ByteView bytes) override {
    const std::size_t start = bytes_.size();
    bytes_.resize(start + bytes.size());
    std::copy(bytes.begin(), bytes.end(), bytes_.data() + start);
  }
  [[nodiscard]] ByteView bytes() const { return bytes_; }

 private:
  SecretBytes bytes_;
};

}  // namespace latcrypt
