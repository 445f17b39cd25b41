#include "policy/cover.hpp"

#include <pthread.h>

#include <catch2/catch.hpp>

#include "fixtures.hpp"
#include "policy/text.hpp"

using namespace latcrypt;
using namespace latcrypt::policy;
using namespace latcrypt::test;

namespace {

std::optional<std::vector<Clause>> cover_of(const Schema& schema, const std::string& text) {
  return cover(schema, Policy::compile(schema, text).diagram);
}

/// (a0 or a1) and (a2 or a3) and ..., which takes 2^pairs clauses.
std::string pairs_of(int pairs) {
  Texts parts;
  for (int i = 0; i < pairs; ++i)
    parts.push_back("(a" + std::to_string(2 * i) + " or a" + std::to_string(2 * i + 1) + ")");
  return join(parts, " and ");
}

}  // namespace

TEST_CASE("everyday policies take few clauses, which read well") {
  const Schema schema = schema_of(R"({"name": "dept", "type": "enum", "values": ["legal", "hr", "it"]},
      {"name": "level", "type": "number", "min": 0, "max": 9}, {"name": "staff", "type": "bool"},
      {"name": "tags", "type": "set", "values": ["x", "y"]}, {"name": "id", "type": "number", "min": 0, "max": 255})");
  const Cases cases{
      {"staff and not tags has y", "staff and not tags has y"},
      {"staff or not staff", "anyone"},
      {"(staff and tags has x) or (staff and not tags has x)", "staff"},
      {"dept = it and level = 9", "dept = it and level = 9"},
      {"dept in (legal, hr) and level >= 3",
       "dept in (legal, hr) and level between 4 and 7; dept in (legal, hr) and level between 8 and 9; "
       "dept in (legal, hr) and level in (3, 7)"},
      {"id >= 192", "id between 192 and 255"},
      {"id >= 129 and id != 130 and id < 132", "id in (129, 131)"},
      {"id = 7", "id = 7"}};
  for (const auto& [text, expected] : cases) {
    Texts lines;
    const std::vector<Clause> clauses = cover_of(schema, text).value();
    for (const Clause& clause : clauses) lines.push_back(describe(schema, clause));
    std::ranges::sort(lines);
    CHECK(join(lines, "; ") == expected);
  }
  CHECK(describe(schema, cover_of(schema, "id != 0").value().back()) == "id has the code *******1");
}

TEST_CASE("a cover has up to 256 clauses") {
  const Schema schema = Schema::of_bools(numbered(128));
  CHECK(cover_of(schema, join(numbered(128), " or ")).value().size() == 128);
  CHECK(cover_of(schema, "2 of (" + join(numbered(23), ", ") + ")").value().size() == 253);
  CHECK(cover_of(schema, pairs_of(8)).value().size() == kMaxClauses);
  CHECK_FALSE(cover_of(schema, pairs_of(8) + " or a100"));
  CHECK_FALSE(cover_of(schema, pairs_of(64)));
  CHECK_FALSE(cover_of(schema, "8 of (" + join(numbered(32), ", ") + ")"));
}

TEST_CASE("the longest clauses are found on a small stack") {
  const auto count_clauses = [](void* count) -> void* {
    const Texts names = numbered(kMaxClauseBits);
    const std::string text = pairs_of(6) + " and " + join(std::span(names).subspan(12), " and ");
    *static_cast<std::size_t*>(count) =
        cover_of(Schema::of_bools(names), text).value_or(std::vector<Clause>()).size();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
#ifndef LATCRYPT_ASAN  // It pads every frame.
  pthread_attr_setstacksize(&attributes, std::size_t{512} * 1024);
#endif
  pthread_t thread{};
  std::size_t count = 0;
  REQUIRE(pthread_create(&thread, &attributes, count_clauses, &count) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  CHECK(count == 64);
}
