#pragma once

#include <span>
#include <string>
#include <vector>

#include "latcrypt/file.hpp"
#include "latcrypt/keys.hpp"

namespace latcrypt::api {

/// Lets the start of a stream be read several times. It keeps all that it reads until replay() is called.
class ReplaySource final : public SeekableSource {
 public:
  explicit ReplaySource(Source& source) : source_(source) {}

  /// Goes back to the start.
  void rewind() { position_ = 0; }
  /// Goes back to the start for the last time.
  void replay() {
    rewind();
    keeping_ = false;
  }

  std::size_t read(ByteSpan buffer) override;
  bool seek_ahead(std::uint64_t count) override;
  [[nodiscard]] std::string name() const override { return source_.name(); }
  [[nodiscard]] std::uint64_t size_hint() const override { return source_.size_hint(); }

 private:
  Source& source_;
  MemorySink kept_;
  std::size_t position_ = 0;
  bool keeping_ = true;
  bool ended_ = false;
};

/// Says whether this is a sealed table or folder, and leaves `in` rewound.
bool is_archive(ReplaySource& in);

/// Every file of an authority is addressed to its master key, which only resealing may use.
enum class MasterKeys { refused, taken };

/// Returns the indices of the keys that open files. If there is none, it throws the first key's refusal.
std::vector<std::size_t> opening_keys(std::span<const SecretKey> keys, MasterKeys masters);

/// Does the work of find_key(), and leaves `in` rewound.
std::size_t choose_key(std::span<const SecretKey> keys, ReplaySource& in,
                       MasterKeys masters = MasterKeys::refused);

}  // namespace latcrypt::api
