#include <pthread.h>

#include <catch2/catch.hpp>
#include <functional>
#include <span>

#include "fixtures.hpp"
#include "policy/syntax.hpp"
#include "policy/text.hpp"

using namespace latcrypt;
using namespace latcrypt::policy;
using namespace latcrypt::test;
using Catch::Contains;

namespace {

Schema office() {
  return schema_of(R"(
    {"name": "a", "type": "bool"}, {"name": "b", "type": "bool"}, {"name": "c", "type": "bool"},
    {"name": "team", "type": "enum", "values": ["R&D Z\u00fcrich", "hr", "or"], "default": "hr"},
    {"name": "tags", "type": "set", "values": ["legal", "r&d"]},
    {"name": "level", "type": "number", "min": 0, "max": 9, "default": 0},
    {"name": "temp", "type": "number", "min": -50, "max": 60, "step": 10, "round": "down", "default": 0},
    {"name": "date", "type": "date", "min": "2012-01-01", "max": "2022-12-31", "default": "2012-01-01"})");
}

std::string nand_tree(std::span<const std::string> names) {
  if (names.size() == 1) return names.front();
  const std::size_t half = names.size() / 2;
  return "not (" + nand_tree(names.first(half)) + " and " + nand_tree(names.subspan(half)) + ")";
}

std::string nested(const std::string& opening, std::size_t depth) {
  return join(Texts(depth, opening), "") + "a0" + std::string(depth, ')');
}

std::string k_of(std::size_t count, const Texts& choices) {
  return std::to_string(count) + " of (" + join(choices, ", ") + ")";
}

/// The number of nodes or the refusal, from a thread whose stack has 512 KiB.
std::string size_on_small_stack(const Schema& schema, const std::string& text) {
  std::string outcome;
  std::function<void()> work = [&] {
    const std::string message =
        refusal([&] { outcome = std::to_string(Policy::compile(schema, text).diagram.nodes.size()); });
    if (outcome.empty()) outcome = message;
  };
  const auto run = [](void* erased) -> void* {
    (*static_cast<std::function<void()>*>(erased))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{512} << 10);
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, run, &work) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return outcome;
}

}  // namespace

TEST_CASE("a wrong policy is refused whole, with the place and the cause") {
  const Schema schema = office();
  for (const auto& [text, message] :
       Cases{{"a and b c", "line 1, column 9: expected 'and', 'or' or the end"},
             {"a and b)", "line 1, column 8"},
             {"", "line 1, column 1: the policy is empty"},
             {" \r\n", "the policy is empty"},
             {"a and\r\n  (b or\r\n", "line 2, column 8: expected an attribute, found the end"},
             {"(a, b)", "column 3: expected 'and', 'or' or ')'"},
             {"a && b", "write 'and'"},
             {"levle > 1", "column 1: the schema has no attribute 'levle'; did you mean 'level'?"},
             {"tags has lgeal", "column 10: tags has no value 'lgeal'; did you mean 'legal'?"},
             {"team = OR", "write \"OR\""},
             {"team = \"hr", "column 8: this quote is never closed"},
             {"team > hr", "no order"},
             {"team", "after the enum team"},
             {"team in ()", "expected a value of team"},
             {"tags = legal", "expected 'has'"},
             {"level > high", "not a number"},
             {"level between 1 or 2", "expected 'and'"},
             {"date < TODAY", "'today' is reserved"},
             {"date <= 2013-06", "a whole month"},
             {"3 of (a, b)", "from 1 to 2"},
             {"0 of (a, b)", "from 1 to 2"},
             {"a and not a", "can never hold"},
             {"level = 2.5", "'level = 2.5' never holds, as level runs from 0 to 9 by 1"},
             {"level between 5 and 4", "can never hold"},
             {"a\x1b[2J", "'a\\x1b[2J'"}}) {
    CHECK_THAT(refusal([&, &given = text] { Policy::compile(schema, given); }), Contains(message));
  }
}

TEST_CASE("the printer shows how a policy was understood") {
  const Schema schema = office();
  for (const auto& [text, understood] :
       Cases{{"a or b and c", "a or (b and c)"},
             {"NOT A AND ((b))", "(not a) and b"},
             {"\xEF\xBB\xBF\r\nnot team=HR or\r\ntags HAS r&d\r\n", "(not (team = hr)) or (tags has r&d)"},
             {"2 of(a,b or c,level>=+3.0)", "2 of (a, b or c, level >= 3)"},
             {"team not in(\"OR\",\"r&d z\u00fcrich\")", "team not in (\"or\", \"R&D Z\u00fcrich\")"},
             {"date between 2013/6/1 and 2014-01-01 and a = no",
              "(date between 2013-06-01 and 2014-01-01) and (a = false)"}}) {
    CHECK(Policy::compile(schema, text).understood == understood);
  }
}

TEST_CASE("names may hold punctuation and keywords") {
  const Texts names{"cost_centre", "eu-west", "org.unit", "android", "order", "2fa", "notes"};
  const Schema schema = Schema::of_bools(names);
  for (const std::string& name : names) {
    CHECK(holds(schema, name, {name}));
    CHECK_FALSE(holds(schema, name, {}));
  }
}

TEST_CASE("composed and decomposed names are the same") {
  const Schema schema = office();
  CHECK(holds(schema, "team = \"R&D Zu\u0308rich\"", {"team=R&D Z\u00fcrich"}));
  CHECK(holds(schema, "team = \"R&D Z\u00fcrich\"", {"team=r&d zu\u0308rich"}));
  CHECK_FALSE(holds(schema, "team = \"R&D Z\u00fcrich\"", {}));
}

TEST_CASE("an attribute may appear many times") {
  const Schema schema = office();
  const auto diagram = [&](const char* text) { return Policy::compile(schema, text).diagram; };
  CHECK(diagram("(a and b) or (a and c)") == diagram("a and (c or b)"));
  CHECK(diagram("level > 2 and level < 9") == diagram("level in (8, 3, 4, 5, 6, 7)"));
  CHECK(diagram("level > 2 and level < 9") != diagram("level between 3 and 9"));
}

TEST_CASE("comparisons do not wrap at the ends of a range") {
  const Schema schema = office();
  for (const std::string text : {"level >= 0", "level <= 9", "level > -5", "level < 1000", "level != 16"}) {
    const Policy policy = Policy::compile(schema, text);
    CHECK(policy.always_holds());
    CHECK_THAT(policy.notes.at(0), Contains("always holds"));
    CHECK_THAT(refusal([&] { Policy::compile(schema, "not " + text); }), Contains("can never hold"));
  }
  CHECK_FALSE(Policy::compile(schema, "level < 9").always_holds());
}

TEST_CASE("a policy sees the lower end of a band") {
  CHECK(holds(office(), "temp = -10", {"temp=-0.1"}));
  CHECK_FALSE(holds(office(), "temp > 25", {"temp=29"}));
  CHECK_THAT(Policy::compile(office(), "temp > 25").notes.at(0), Contains("lower end"));
}

TEST_CASE("negation never grants by omission") {
  const Schema schema = schema_of(R"({"name": "dept", "type": "enum", "values": ["hr", "it"]})");
  CHECK_THAT(refusal([&] { holds(schema, "not dept = hr", {}); }), Contains("dept has no value"));
}

TEST_CASE("an expired key opens nothing dated later, whatever the code") {
  const Schema schema =
      schema_of(R"({"name": "date", "type": "date", "min": "2012-01-01", "max": "2022-12-31"})");
  const Diagram diagram = Policy::compile(schema, "date <= 2013-12-31").diagram;
  std::uint64_t wrong = 0;
  for (std::uint64_t code = 0; code < 4096; ++code) {
    WireValues wires(3);
    schema.attributes()[0].store({code}, wires);
    wrong += diagram.walk(wires).accepted != (code < 366 + 365) ? 1 : 0;
  }
  CHECK(wrong == 0);
}

TEST_CASE("large policies compile on a small stack") {
  const Schema schema = Schema::of_bools(numbered(4096));
  const auto size = [&](const std::string& text) { return size_on_small_stack(schema, text); };
  CHECK(size(k_of(8, numbered(32))) == "50");
  CHECK(size(join(numbered(200), " and ")) == "50");
  CHECK(size("not (" + join(numbered(4096), " or ") + ")") == "1024");
  CHECK(size(nand_tree(numbered(1024))) == "256");
  CHECK(size(k_of(100, numbered(200))) == "2525");
  CHECK(size(k_of(4, numbered(4096))) == "4093");
  CHECK(size(nested("(", 300)) == "1");
  CHECK(size(nested("not (a1 and ", kMaxNesting)) == "1");
  CHECK(size(join(Texts(100001, "not "), "") + "a0") == "1");

  const Schema users =
      schema_of(R"({"name":"u","type":"enum","values":[")" + join(numbered(20000), "\",\"") + "\"]}");
  CHECK(holds(users, "u in (" + join(numbered(15000), ",") + ")", {"u=a14999"}));
}

TEST_CASE("past a limit, a policy is refused with the way out") {
  const Schema schema = Schema::of_bools(numbered(4096));
  const auto size = [&](const std::string& text) { return size_on_small_stack(schema, text); };
  CHECK_THAT(size(nested("(", kMaxNesting + 1)), Contains("limit of 1000 levels"));
  CHECK_THAT(size(std::string(kMaxPolicyBytes + 1, ' ')), Contains("limit of 1 MiB"));
  CHECK_THAT(size(k_of(130, numbered(256))), Contains("limit of 4096 nodes"));
  CHECK_THAT(size(k_of(2048, numbered(4096))), Contains("limit of 4096 nodes"));
  CHECK_THAT(size(k_of(20000, Texts(40000, "a0"))), Contains("shorten its lists"));

  Texts pairs;
  for (int i = 0; i < 64; ++i) pairs.push_back("a" + std::to_string(i) + " and a" + std::to_string(i + 64));
  CHECK_THAT(size(join(pairs, " or ")), Contains("limit of 4096 nodes") && Contains("'a0' with 'a64'"));
}
