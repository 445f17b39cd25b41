#include "file/zstd.hpp"

#include <zstd.h>

#include <algorithm>
#include <array>
#include <new>

namespace latcrypt::file {
namespace {

constexpr std::size_t kBlockSize = std::size_t{128} * 1024;
// libzstd would also take the formats from before its RFC, through old decoders that we do not want to
// expose.
constexpr std::array<std::uint8_t, 4> kFrameMagic = {0x28, 0xB5, 0x2F, 0xFD};
constexpr int kLevel = 3;
constexpr int kMaxWindowLog = 23;

template <std::size_t kSize>
std::array<std::uint8_t, kSize> little_endian(std::uint64_t number) {
  std::array<std::uint8_t, kSize> bytes{};
  for (std::size_t i = 0; i < kSize; ++i) bytes[i] = static_cast<std::uint8_t>(number >> (8 * i));
  return bytes;
}

// Calls framing(bytes) and block(offset, size) in the order of the frame (RFC 8878, section 3.1.1).
template <class Framing, class Block>
void walk_raw_frame(std::size_t total, const Framing& framing, const Block& block) {
  // The frame has an 8-byte content size, a window of 128 KiB, and no checksum or dictionary.
  constexpr std::array<std::uint8_t, 2> kDescriptors = {0xC0, 0x38};
  framing(kFrameMagic);
  framing(kDescriptors);
  framing(little_endian<8>(total));
  std::size_t at = 0;
  do {
    const std::size_t size = std::min(total - at, kBlockSize);
    const std::size_t last = at + size == total ? 1 : 0;
    framing(little_endian<3>(size << 3U | last));
    block(at, size);
    at += size;
  } while (at < total);
}

[[noreturn]] void bad_frame() { throw Error(Cause::damaged, "damaged: a zstd frame is not valid"); }

// With valid settings, compression fails only for want of memory.
std::size_t checked(std::size_t result) {
  if (ZSTD_isError(result) != 0)
    throw Error(Cause::system, std::string("zstd: ") + ZSTD_getErrorName(result));
  return result;
}

}  // namespace

void write_raw_frame(Sink& out, ByteView content) {
  walk_raw_frame(
      content.size(), [&](ByteView bytes) { out.write(bytes); },
      [&](std::size_t at, std::size_t size) { out.write(content.subspan(at, size)); });
}

void read_raw_frame(Input& in, ByteSpan content) {
  const auto expect = [&](ByteView expected) {
    std::array<std::uint8_t, 8> buffer{};
    const ByteSpan found = ByteSpan(buffer).first(expected.size());
    in.read_exactly(found);
    if (!std::ranges::equal(found, expected)) bad_frame();
  };
  walk_raw_frame(content.size(), expect,
                 [&](std::size_t at, std::size_t size) { in.read_exactly(content.subspan(at, size)); });
}

std::size_t max_compressed_size(std::size_t size) { return size + size / 128 + 128; }

Bytes compress(ByteView content) {
  Bytes frame(max_compressed_size(content.size()));
  frame.resize(checked(ZSTD_compress(frame.data(), frame.size(), content.data(), content.size(), kLevel)));
  return frame;
}

void decompress(ByteView frame, ByteSpan content) {
  if (!text_of(frame).starts_with(text_of(kFrameMagic))) bad_frame();
  if (ZSTD_findFrameCompressedSize(frame.data(), frame.size()) != frame.size()) bad_frame();
  if (ZSTD_decompress(content.data(), content.size(), frame.data(), frame.size()) != content.size())
    bad_frame();
}

CompressingSource::CompressingSource(Source& plain)
    : plain_(plain), context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  if (!context_) throw std::bad_alloc();
  checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, kLevel));
}

std::size_t CompressingSource::read(ByteSpan buffer) {
  ZSTD_outBuffer out{buffer.data(), buffer.size(), 0};
  while (out.pos < out.size && !ended_) {
    const ByteView plain = plain_.peek();
    ZSTD_inBuffer in{plain.data(), plain.size(), 0};
    const std::size_t left = checked(
        ZSTD_compressStream2(context_.get(), &out, &in, plain.empty() ? ZSTD_e_end : ZSTD_e_continue));
    plain_.skip(in.pos);
    ended_ = plain.empty() && left == 0;
  }
  return out.pos;
}

DecompressingSink::DecompressingSink(Sink& plain)
    : plain_(plain), context_(ZSTD_createDCtx(), ZSTD_freeDCtx), buffer_(kBlockSize) {
  if (!context_) throw std::bad_alloc();
  checked(ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, kMaxWindowLog));
}

void DecompressingSink::write(ByteView bytes) {
  for (std::size_t i = 0; i < bytes.size() && magic_seen_ < kFrameMagic.size(); ++i) {
    if (bytes[i] != kFrameMagic[magic_seen_++]) bad_frame();
  }
  // zstd leaves the frame's last byte untaken until it has given out all the content.
  ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
  while (in.pos < in.size) {
    if (ended_) bad_frame();
    ZSTD_outBuffer out{buffer_.data(), buffer_.size(), 0};
    const std::size_t left = ZSTD_decompressStream(context_.get(), &out, &in);
    if (ZSTD_isError(left) != 0) bad_frame();
    if (out.pos != 0) plain_.write(ByteView(buffer_).first(out.pos));
    ended_ = left == 0;
  }
}

void DecompressingSink::finish() const {
  if (!ended_) bad_frame();
}

}  // namespace latcrypt::file
