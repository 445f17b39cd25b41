#include "file/payload.hpp"

#include <algorithm>

#include "file/buffered.hpp"
#include "file/gcm.hpp"

namespace latcrypt::file {
namespace {

constexpr std::size_t kSealedChunkSize = kChunkSize + Gcm::kTagSize;
// This size needs few system calls, while both buffers still stay in the second-level cache.
constexpr std::size_t kChunksPerBatch = 4;

// A nonce is the chunk's number as 11 big-endian bytes, then 1 for the last chunk and 0 for any other.
Gcm::Nonce nonce_of(std::uint64_t number, bool last) {
  Gcm::Nonce nonce{};
  for (std::size_t i = 0; i < sizeof number; ++i)
    nonce[10 - i] = static_cast<std::uint8_t>(number >> (8 * i));
  nonce[11] = last ? 1 : 0;
  return nonce;
}

// Returns the part of `room` that holds the plaintext.
ByteView open_chunk(Gcm& gcm, const Gcm::Nonce& nonce, ByteView chunk, ByteSpan room) {
  if (chunk.size() < Gcm::kTagSize) cut_short();
  const ByteSpan plain = room.first(chunk.size() - Gcm::kTagSize);
  if (!gcm.open(nonce, {}, chunk, plain))
    throw Error(Cause::damaged, "damaged: the payload was changed or cut short");
  return plain;
}

// Cuts `in` into pieces of `piece_size`, the last being shorter, and writes what convert(nonce, piece, room)
// puts in `room`, whose length it returns. The first batch is one chunk, so a small file touches little
// memory.
template <class Convert>
void convert_chunks(Source& in, std::size_t piece_size, Sink& out, const Convert& convert) {
  SecretBytes input;
  SecretBytes output;
  std::uint64_t number = 0;
  for (bool last = false; !last;) {
    const std::size_t chunks = number == 0 ? 1 : kChunksPerBatch;
    input.resize(chunks * piece_size);
    output.resize(chunks * kSealedChunkSize);
    ByteView rest = ByteView(input).first(fill(in, input));
    std::size_t made = 0;
    for (std::size_t i = 0; i < chunks && !last; ++i) {
      const ByteView piece = rest.first(std::min(piece_size, rest.size()));
      rest = rest.subspan(piece.size());
      last = piece.size() < piece_size;
      made += convert(nonce_of(number++, last), piece, ByteSpan(output).subspan(made));
    }
    if (made != 0) out.write(ByteView(output).first(made));
  }
}

}  // namespace

void seal_payload(const Seed& key, Source& plain, Sink& sealed) {
  Gcm gcm(key);
  convert_chunks(plain, kChunkSize, sealed, [&](const Gcm::Nonce& nonce, ByteView chunk, ByteSpan room) {
    const std::size_t size = chunk.size() + Gcm::kTagSize;
    gcm.seal(nonce, {}, chunk, room.first(size));
    return size;
  });
}

void open_payload(const Seed& key, Source& sealed, Sink& plain) {
  Gcm gcm(key);
  convert_chunks(sealed, kSealedChunkSize, plain,
                 [&](const Gcm::Nonce& nonce, ByteView chunk, ByteSpan room) {
                   return open_chunk(gcm, nonce, chunk, room).size();
                 });
}

// A whole chunk is opened straight into the caller's memory.
std::size_t PayloadSource::read(ByteSpan buffer) {
  if (unread_.empty() && !ended_) {
    if (buffer.size() >= kChunkSize) return open_next(buffer).size();
    held_.resize(kChunkSize);
    unread_ = open_next(held_);
  }
  const std::size_t count = MemorySource(unread_).read(buffer);
  unread_ = unread_.subspan(count);
  return count;
}

ByteView PayloadSource::open_next(ByteSpan room) {
  chunk_.resize(kSealedChunkSize);
  const ByteView chunk = ByteView(chunk_).first(fill(sealed_, chunk_));
  ended_ = chunk.size() < kSealedChunkSize;
  return open_chunk(gcm_, nonce_of(number_++, ended_), chunk, room);
}

void reseal_payload(const Seed& old_key, const Seed& new_key, Source& sealed, Sink& resealed,
                    ThreadPool& threads) {
  Gcm opener(old_key);
  Gcm sealer(new_key);
  SecretBytes plain(kChunkSize);
  std::uint64_t number = 0;
  const auto convert = [&](ByteSpan rest, bool has_last) {
    do {
      const ByteSpan chunk = rest.first(std::min(kSealedChunkSize, rest.size()));
      const bool last = chunk.size() < kSealedChunkSize;
      const Gcm::Nonce nonce = nonce_of(number++, last);
      sealer.seal(nonce, {}, open_chunk(opener, nonce, chunk, plain), chunk);
      if (last) return;
      rest = rest.subspan(chunk.size());
    } while (has_last || !rest.empty());
  };
  // Returns whether the last chunk is among them.
  const auto read = [&](Bytes& batch, std::size_t chunks) {
    batch.resize(chunks * kSealedChunkSize);
    batch.resize(fill(sealed, batch));
    return batch.size() < chunks * kSealedChunkSize;
  };

  Bytes current;
  Bytes other;
  for (bool has_last = read(current, 1); !has_last; std::swap(current, other)) {
    threads.beside([&] { convert(current, false); },
                   [&] {
                     if (!other.empty()) resealed.write(other);
                     has_last = read(other, 2 * kChunksPerBatch);
                   });
  }
  convert(current, true);
  if (!other.empty()) resealed.write(other);
  resealed.write(current);
}

void copy_payload(Source& sealed, Sink& copy) {
  Bytes batch(kSealedChunkSize);
  while (true) {
    const std::size_t size = fill(sealed, batch);
    const bool last = size < batch.size();
    if (last && size % kSealedChunkSize < Gcm::kTagSize) cut_short();
    copy.write(ByteView(batch).first(size));
    if (last) return;
    batch.resize(kChunksPerBatch * kSealedChunkSize);
  }
}

}  // namespace latcrypt::file
