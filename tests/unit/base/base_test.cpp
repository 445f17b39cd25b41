#include <algorithm>
#include <atomic>
#include <catch2/catch.hpp>
#include <numeric>

#include "base/coins.hpp"
#include "base/thread_pool.hpp"
#include "base/trailing_hash.hpp"
#include "support/checks.hpp"

using namespace latcrypt;

TEST_CASE("a stream is the ChaCha20 of RFC 8439, section 2.3.2") {
  Stream stream{.key = {}, .index = 0x4a00000009000000};
  std::iota(stream.key.bytes.begin(), stream.key.bytes.end(), 0);
  Bytes block(16);
  stream.fill(block, 0, 1);
  CHECK(to_hex(block) == "10f1e7e4d13b5915500fdd1fa32071c4");
}

TEST_CASE("a stream can be entered at any block, and its addresses differ") {
  const Stream stream = Coins(test::seed(1)).stream("a");
  const auto read = [](const Stream& from, std::size_t size, std::uint32_t part, std::uint32_t block) {
    Bytes bytes(size);
    from.fill(bytes, part, block);
    return bytes;
  };
  const Bytes whole = read(stream, 10000, 0, 0);
  CHECK(read(stream, 3600, 0, 100) == Bytes(whole.begin() + 6400, whole.end()));
  CHECK(read(stream, 10000, 1, 0) != whole);
  CHECK(read(stream.at(1), 10000, 0, 0) != whole);
  CHECK(read(Coins(test::seed(1)).stream("b"), 10000, 0, 0) != whole);
}

TEST_CASE("a transcript puts a length before each field") {
  const Bytes spelled{1, 0, 0, 0, 0, 0, 0, 0, 'p', 2, 0, 0, 0, 0, 0, 0, 0, 'a', 'b'};
  CHECK(Transcript("p").add("ab").digest() == sha256(spelled));
  CHECK(Transcript("p").add("a").add("b").digest() != sha256(spelled));
}

TEST_CASE("same_bytes sees a change at every place") {
  const Bytes original(21, 7);
  CHECK(same_bytes(original, Bytes(21, 7)));
  CHECK_FALSE(same_bytes(original, Bytes(20, 7)));
  for (std::size_t at = 0; at < original.size(); ++at) {
    Bytes changed = original;
    changed[at] ^= 0x80U;
    CHECK_FALSE(same_bytes(original, changed));
  }
}

TEST_CASE("the pool runs each item once, also in nested loops, and passes on a failure") {
  ThreadPool pool(4);
  std::vector<std::atomic<int>> runs(300);
  for (int round = 0; round < 50; ++round) {
    pool.for_each(30, [&](std::size_t i) { pool.for_each(10, [&](std::size_t j) { ++runs[i * 10 + j]; }); });
    CHECK(test::failure_of([&] {
            pool.for_each(9, [](std::size_t i) {
              if (i == 5) throw Error(Cause::denied, "no");
            });
          }) == Cause::denied);
  }
  CHECK(std::ranges::all_of(runs, [](const auto& count) { return count == 50; }));
}

TEST_CASE("work beside a loop runs once, also inside another, and its failure comes first") {
  ThreadPool pool(GENERATE(1U, 3U));
  std::atomic<int> sides = 0;
  std::atomic<int> items = 0;
  const auto both = [&](std::size_t) {
    pool.beside([&] { ++sides; }, [&] { pool.for_each(5, [&](std::size_t) { ++items; }); });
  };
  for (int round = 0; round < 50; ++round) {
    both(0);
    pool.for_each(3, both);
    const auto failing = [](Cause cause) { return [cause] { throw Error(cause, "no"); }; };
    CHECK(test::failure_of([&] { pool.beside(failing(Cause::damaged), failing(Cause::denied)); }) ==
          Cause::damaged);
    CHECK(test::failure_of([&] { pool.beside([] {}, failing(Cause::denied)); }) == Cause::denied);
  }
  CHECK(sides == 200);
  CHECK(items == 1000);
}

TEST_CASE("a trailing hash is that of the whole, whichever parts it is told of, in any order") {
  Bytes bytes(4000);
  Stream().fill(bytes);
  ThreadPool pool(4);
  for (const std::size_t untold : {0U, 17U, 39U, 40U}) {
    TrailingHash hash(bytes);
    pool.for_each(40, [&](std::size_t turn) {
      if (const std::size_t i = turn * 7 % 40; i != untold)
        hash.written(ByteView(bytes).subspan(100 * i, 100));
    });
    CHECK(hash.finish() == sha256(bytes));
  }
}
