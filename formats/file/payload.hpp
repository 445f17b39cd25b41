#pragma once

#include <cstddef>
#include <cstdint>

#include "base/secret.hpp"
#include "base/thread_pool.hpp"
#include "file/gcm.hpp"
#include "latcrypt/stream.hpp"

// The payload is a run of numbered AES-256-GCM chunks. Each is full but the last, which is marked and may be
// empty.
namespace latcrypt::file {

inline constexpr std::size_t kChunkSize = std::size_t{64} * 1024;

/// A key must seal one payload only.
void seal_payload(const Seed& key, Source& plain, Sink& sealed);

/// Writes only chunks that are authentic. Throws Cause::damaged at any other, and if the last is missing.
void open_payload(const Seed& key, Source& sealed, Sink& plain);

/// Yields what open_payload() would write, and throws as it does.
class PayloadSource final : public Source {
 public:
  PayloadSource(const Seed& key, Source& sealed) : gcm_(key), sealed_(sealed) {}

  std::size_t read(ByteSpan buffer) override;

 private:
  ByteView open_next(ByteSpan room);

  Gcm gcm_;
  Source& sealed_;
  Bytes chunk_;
  SecretBytes held_;
  ByteView unread_;
  std::uint64_t number_ = 0;
  bool ended_ = false;
};

/// Opens each chunk and seals it under another key, on a second thread while the caller's reads and writes.
/// Throws as open_payload() does, and has then written no last chunk.
void reseal_payload(const Seed& old_key, const Seed& new_key, Source& sealed, Sink& resealed,
                    ThreadPool& threads);

/// Passes a payload on without its key. Throws Cause::damaged if no payload has that length.
void copy_payload(Source& sealed, Sink& copy);

}  // namespace latcrypt::file
