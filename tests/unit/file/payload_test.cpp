#include "file/payload.hpp"

#include <array>
#include <catch2/catch.hpp>

#include "file/file_key.hpp"
#include "file/gcm.hpp"
#include "file/zstd.hpp"
#include "support/files.hpp"

namespace latcrypt::file {
namespace {

using namespace latcrypt::test;

constexpr std::size_t kSealed = kChunkSize + Gcm::kTagSize;

std::string sealed(const std::string& plain) {
  return piped(plain, [](Source& in, Sink& out) { seal_payload(seed(1), in, out); });
}

std::string opened(const std::string& payload, std::uint64_t key = 1) {
  return piped(payload, [&](Source& in, Sink& out) { open_payload(seed(key), in, out); });
}

bool is_refused(const std::string& payload) {
  return failure_of([&] { opened(payload); }) == Cause::damaged;
}

std::string compressed(const std::string& plain) {
  return piped(plain, [](Source& in, Sink& out) {
    CompressingSource frame(in);
    Bytes piece(1000);
    while (const std::size_t count = frame.read(piece)) out.write(ByteView(piece).first(count));
  });
}

std::string decompressed(const std::string& frame) {
  return written_by([&](Sink& out) {
    DecompressingSink sink(out);
    for (std::size_t at = 0; at < frame.size(); at += 999) sink.write(bytes_of(frame.substr(at, 999)));
    sink.finish();
  });
}

}  // namespace

TEST_CASE("payloads round-trip at the edges of chunks and batches") {
  for (const std::size_t size :
       {0U, 1U, 65535U, 65536U, 65537U, 5 * 65536 - 1U, 5 * 65536U, 5 * 65536 + 1U, 1000000U}) {
    const std::string plain = random_text(size);
    const std::string payload = sealed(plain);
    CHECK(payload.size() == size + (size / kChunkSize + 1) * Gcm::kTagSize);
    CHECK((opened(payload) == plain));
    CHECK((piped(payload, copy_payload) == payload));
  }
}

TEST_CASE("a payload of over 4 GiB streams, and its chunks keep their numbers") {
  constexpr std::uint64_t kChunks = 65537;
  struct Filler final : Source {
    std::size_t read(ByteSpan buffer) override {
      const std::size_t count = std::min<std::uint64_t>(buffer.size(), left);
      left -= count;
      return count;
    }
    std::uint64_t left = kChunks * kChunkSize;
  } in;
  struct LastTag final : Sink {
    void write(ByteView bytes) override {
      size += bytes.size();
      largest_write = std::max(largest_write, bytes.size());
      std::ranges::copy(bytes.last(tag.size()), tag.begin());
    }
    std::uint64_t size = 0;
    std::size_t largest_write = 0;
    std::array<std::uint8_t, Gcm::kTagSize> tag{};
  } out;
  seal_payload(seed(1), in, out);
  CHECK(out.size == kChunks * kSealed + Gcm::kTagSize);
  CHECK(out.largest_write < 1000000);
  CHECK(Gcm(seed(1)).open({0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 1}, {}, out.tag, {}));
}

TEST_CASE("a payload that is cut, reordered, lengthened or changed is refused") {
  for (const std::size_t size : {6 * kChunkSize, 6 * kChunkSize + 100}) {
    const std::string payload = sealed(random_text(size));
    for (std::size_t edge = 0; edge <= 6 * kSealed; edge += kSealed) {
      for (const std::size_t past : {0U, 1U, 15U}) CHECK(is_refused(payload.substr(0, edge + past)));
      CHECK(is_refused(flipped(payload, edge)));
      CHECK(failure_of([&] { piped(payload.substr(0, edge), copy_payload); }) == Cause::damaged);
    }
    const std::string first = payload.substr(0, kSealed);
    CHECK(is_refused(payload.substr(kSealed, kSealed) + first + payload.substr(2 * kSealed)));
    CHECK(is_refused(payload.substr(kSealed)));
    CHECK(is_refused(first + payload));
    CHECK(is_refused(first + payload.substr(6 * kSealed)));
    CHECK(is_refused(payload + "x"));
    CHECK(is_refused(payload + payload));
    CHECK(is_refused(flipped(payload, payload.size() - 1)));
    CHECK(failure_of([&] { opened(payload, 2); }) == Cause::damaged);
  }
}

TEST_CASE("nothing of a changed chunk is released") {
  const std::string plain = random_text(3 * kChunkSize);
  const std::string payload = flipped(sealed(plain), kSealed + 5);
  MemorySource in(bytes_of(payload));
  MemorySink out;
  CHECK(failure_of([&] { open_payload(seed(1), in, out); }) == Cause::damaged);
  CHECK((text_of(out.bytes()) == plain.substr(0, kChunkSize)));
}

TEST_CASE("compression streams one whole frame") {
  for (const std::string& plain : {std::string(), std::string(3000000, 'a'), random_text(300000)}) {
    const std::string frame = compressed(plain);
    CHECK((decompressed(frame) == plain));
    CHECK(failure_of([&] { decompressed(frame.substr(0, frame.size() - 1)); }) == Cause::damaged);
    CHECK(failure_of([&] { decompressed(frame + frame); }) == Cause::damaged);
  }
  CHECK(compressed(std::string(3000000, 'a')).size() < 1000);
}

TEST_CASE("a frame may ask for a window of 8 MiB and no more") {
  const auto frame = [](int window_log) {
    const std::string magic("\x28\xB5\x2F\xFD\x00", 5);
    return magic + static_cast<char>((window_log - 10) << 3) + std::string("\x09\x00\x00x", 4);
  };
  CHECK(decompressed(frame(23)) == "x");
  CHECK(failure_of([&] { decompressed(frame(24)); }) == Cause::damaged);
}

TEST_CASE("the header's MAC covers the key and every field that is not rewritten") {
  constexpr std::array<std::string_view, 1> kRewritten = {"hops"};
  const Value header = Value::object({{"scheme", "x"}, {"hops", 0}});
  const FileKey key(seed(1), seed(2).bytes);
  const Digest mac = key.mac(header, kRewritten);
  CHECK(key.mac(Value(header).set("hops", 1).set("mac", mac), kRewritten) == mac);
  CHECK(key.mac(Value(header).set("unknown", 1), kRewritten) != mac);
  CHECK(FileKey(seed(3), seed(2).bytes).mac(header, kRewritten) != mac);
  CHECK(FileKey(seed(1), seed(3).bytes).mac(header, kRewritten) != mac);
}

TEST_CASE("keys, MAC and chunks give the known answers of formats/SPEC.md") {
  Digest binding;
  binding.fill(1);
  const FileKey key(Seed(), binding);
  CHECK(to_hex(key.payload().bytes) == "afb21ce27cb7b5c3e462b0569e15000e41d8e271330d28c786bea14016d2c0d0");
  CHECK(to_hex(key.mac(Value::object({{"a", 1}}), {})) ==
        "c774c734c8edac82252d2caf4c9553e65821c223ce0a343a329acdca52c540f5");
  const std::string payload =
      piped("abc", [&](Source& in, Sink& out) { seal_payload(key.payload(), in, out); });
  CHECK(to_hex(bytes_of(payload)) == "ec200ee6c59e97c6dcb7cc227fd33c0f54feae");
}

}  // namespace latcrypt::file
