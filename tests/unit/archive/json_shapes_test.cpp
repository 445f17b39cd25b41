#include "archive/rows/json_shapes.hpp"

#include <catch2/catch.hpp>
#include <map>
#include <random>

#include "latcrypt/error.hpp"
#include "policy/json_row.hpp"

namespace latcrypt::archive {
namespace {

using Meaning = std::vector<std::pair<std::string, policy::Cell>>;

/// Returns the members' names with the attributes' values, or nothing if the parser refuses the line.
std::optional<Meaning> parsed_meaning(const std::string& line) {
  try {
    Meaning meaning;
    for (const policy::Member& member : policy::read_members_of(line)) {
      const bool is_attribute = member.name == "a" || member.name == "A" || member.name == "b";
      meaning.emplace_back(member.name, is_attribute ? member.cell : policy::Cell());
    }
    return meaning;
  } catch (const Error&) {
    return std::nullopt;
  }
}

const policy::Schema& two_attributes() {
  static const policy::Schema schema = policy::Schema::of_bools(std::vector<std::string>{"a", "b"});
  return schema;
}

TEST_CASE("lines of JSON share a key if only other values than the attributes' differ") {
  JsonShapes shapes(two_attributes());
  const auto key_of = [&](std::string_view line) {
    std::string key;
    return shapes.find_key(line, key) ? key : "none";
  };
  const std::string first = R"({"n": {"a": 1}, "a": ["x", 2], "c": "y"})";
  CHECK(key_of(first) == "none");
  shapes.learn(first);
  CHECK(key_of(first) != "none");
  CHECK(key_of(R"({"n": {"a": "é\n"}, "a": ["x", 2], "c": -0.25})") == key_of(first));
  CHECK(key_of(R"({"n": {"a": 1}, "a": ["x", 3], "c": "y"})") != key_of(first));
  CHECK(key_of(R"({"n": {"a": 1}, "a": ["x", 2], "b": "y"})") == "none");
  CHECK(key_of(R"({"n": {"a": 1}, "a": ["x", 2], "c": )" + std::string(400, '9') + "}") == "none");
}

TEST_CASE("a line of JSON that gets a key is valid, and has the same attributes as any other with that key") {
  const std::vector<std::string> seeds{R"({"a":1,"c" :"x\"y","b":["p",-2.5],"d":{"a":0.5,"e":[null,"z"]}})",
                                       R"( { "c" : 10 , "b"	: "a" , "A" : true } )"};
  const std::vector<std::string> pieces{
      "",         "\"",   "\\",           ":", ",", "0", "1", "-", ".", "e",    "a",   "b", " ", "\t",
      "\xC3\xA9", "\xC3", "\xED\xA0\x80", "u", "{", "}", "[", "]", "+", "\x01", "e999"};
  std::mt19937 random(18);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  JsonShapes shapes(two_attributes());
  std::map<std::string, std::optional<Meaning>> meanings;
  std::size_t repeats = 0;
  for (std::size_t round = 0; round < 20'000; ++round) {
    std::string line = seeds[round % seeds.size()];
    for (auto edits = random() % 3; edits > 0; --edits) {
      const std::size_t at = random() % line.size();
      const std::size_t removed = random() % 2;
      line.replace(at, removed, pieces[random() % pieces.size()]);
    }
    const std::optional<Meaning> meaning = parsed_meaning(line);
    if (std::string key; shapes.find_key(line, key)) {
      CAPTURE(line);
      const auto [known, is_new] = meanings.emplace(key, meaning);
      REQUIRE((meaning && meaning == known->second));
      repeats += is_new ? 0U : 1U;
    } else if (meaning) {
      shapes.learn(line);
    }
  }
  CHECK(repeats > 5'000);
}

}  // namespace
}  // namespace latcrypt::archive
