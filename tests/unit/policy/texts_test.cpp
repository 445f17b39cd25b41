#include <algorithm>
#include <array>
#include <catch2/catch.hpp>
#include <functional>
#include <random>
#include <set>

#include "fixtures.hpp"
#include "policy/record_table.hpp"
#include "policy/syntax.hpp"
#include "policy/text.hpp"

using namespace latcrypt;
using namespace latcrypt::policy;
using namespace latcrypt::test;
using Catch::Contains;

namespace {

const Schema& projects() {
  static const Schema schema =
      schema_of(R"({"name": "project", "type": "text"}, {"name": "a", "type": "bool"},
      {"name": "labels", "type": "tags"}, {"name": "level", "type": "number", "min": 0, "max": 19, "default": 0},
      {"name": "owner", "type": "text"})");
  return schema;
}

std::vector<Branch> branches_of(const std::string& text) {
  return Policy::compile(projects(), text).branches;
}

/// Lists a0, a1, ..., each after `prefix`.
std::string each_of(const std::string& prefix, std::size_t count, std::string_view between) {
  Texts parts = numbered(count);
  for (std::string& part : parts) part.insert(0, prefix);
  return join(parts, between);
}

/// This is a policy over projects(), with its truth for each record of a list.
struct TruthTable {
  std::string text;
  std::vector<bool> holds;
};

/// A project or an owner is 0 to 2, or 3 for none. The labels are a mask.
struct ProjectRecord {
  unsigned project, owner, labels, level, a;
};

class TextModel {
 public:
  explicit TextModel(unsigned seed) : random_(seed) {
    for (int i = 0; i < 48; ++i) records_.push_back({below(4), below(4), below(16), below(20), below(2)});
  }

  [[nodiscard]] std::vector<Record> records() const {
    std::vector<Record> made;
    for (const ProjectRecord& r : records_) {
      Texts given{"level=" + std::to_string(r.level), "a=" + std::to_string(r.a)};
      if (r.project < 3) given.push_back("project=V" + std::to_string(r.project));
      if (r.owner < 3) given.push_back("owner=v" + std::to_string(r.owner));
      for (unsigned tag = 0; tag < 4; ++tag) {
        if ((r.labels >> tag & 1) != 0) given.push_back("labels=v" + std::to_string(tag));
      }
      made.push_back(read_record(projects(), given));
    }
    return made;
  }

  TruthTable formula(int depth, bool with_texts) {
    if (depth == 0 || below(6) == 0) return test(with_texts);
    const unsigned kind = below(7);
    if (kind == 0) {
      TruthTable inner = formula(depth - 1, false);
      inner.holds.flip();
      return {"not (" + inner.text + ")", inner.holds};
    }
    const unsigned size = 2 + below(3);
    const unsigned count = kind < 3 ? 1 : (kind < 5 ? size : 1 + below(size));
    Texts parts;
    std::vector<unsigned> passing(records_.size());
    for (unsigned i = 0; i < size; ++i) {
      const TruthTable operand = formula(depth - 1, with_texts);
      parts.push_back(operand.text);
      for (std::size_t r = 0; r < passing.size(); ++r) passing[r] += operand.holds[r] ? 1U : 0U;
    }
    TruthTable made{kind < 5 ? "(" + join(parts, kind < 3 ? " or " : " and ") + ")"
                             : std::to_string(count) + " of (" + join(parts, ", ") + ")",
                    {}};
    for (const unsigned each : passing) made.holds.push_back(each >= count);
    return made;
  }

 private:
  unsigned below(unsigned bound) { return static_cast<unsigned>(random_() % bound); }

  TruthTable test(bool with_texts) {
    const unsigned kind = below(with_texts ? 7 : 2);
    const unsigned x = below(kind == 1 ? 20 : (kind > 4 ? 4 : 3));
    const unsigned y = below(3);
    const std::string v = "v" + std::to_string(x);
    const Texts texts{"a",
                      "level < " + std::to_string(x),
                      "project = " + v,
                      "project in (" + v + ", V" + std::to_string(y) + ")",
                      "owner = " + v,
                      "labels has " + v};
    TruthTable made{texts[std::min(kind, 5U)], {}};
    for (const ProjectRecord& r : records_) {
      const std::array truths{r.a == 1,       r.level < x,
                              r.project == x, r.project == x || r.project == y,
                              r.owner == x,   (r.labels >> x & 1) != 0};
      made.holds.push_back(truths[std::min(kind, 5U)]);
    }
    return made;
  }

  std::mt19937 random_;
  std::vector<ProjectRecord> records_;
};

void require_well_formed(const Policy& policy) {
  REQUIRE(std::ranges::adjacent_find(policy.branches, std::greater_equal<>(), &Branch::tests) ==
          policy.branches.end());
  for (const auto& [tests, diagram] : policy.branches) {
    REQUIRE(diagram.root != kReject);
    REQUIRE(std::ranges::adjacent_find(tests, std::greater_equal<>()) == tests.end());
    if (!tests.empty()) REQUIRE(policy.diagram.root == kReject);
    std::set<std::size_t> seen;
    for (const auto& [attribute, any_of] : tests) {
      REQUIRE(std::ranges::adjacent_find(any_of, std::greater_equal<>()) == any_of.end());
      REQUIRE((attribute == 2 ? any_of.size() == 1 : seen.insert(attribute).second && !any_of.empty()));
    }
  }
}

}  // namespace

TEST_CASE("random policies with text, tags and thresholds agree with a direct evaluation") {
  std::array<int, 2> outcomes{};
  std::size_t most_branches = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    TextModel model(seed);
    const auto [text, holds] = model.formula(1 + static_cast<int>(seed % 3), true);
    INFO(text);
    if (compile(projects(), parse(projects(), text)).empty()) {
      REQUIRE(std::ranges::count(holds, true) == 0);
      continue;
    }
    const Policy policy = Policy::compile(projects(), text);
    require_well_formed(policy);
    REQUIRE(branches_of(policy.understood) == policy.branches);
    most_branches = std::max(most_branches, policy.branches.size());
    const std::vector<Record> records = model.records();
    for (std::size_t r = 0; r < records.size(); ++r) {
      REQUIRE(policy.admits(records[r]) == holds[r]);
      ++outcomes[holds[r] ? 1 : 0];
    }
  }
  CHECK(std::ranges::min(outcomes) > 3000);
  CHECK(most_branches > 6);
}

TEST_CASE("branches are merged, and dropped where they add nothing") {
  const Cases same{{"project in (x, Y, z)", "project = z or project = y or project = X"},
                   {"project in (x, y) and a", "project = x and a or a and project = y"},
                   {"labels has x and (a or level < 3)", "labels has x and a or labels has x and level < 3"},
                   {"labels has x", "labels has x or labels has x and labels has y and a"},
                   {"project = y", "project in (x, y) and project in (y, z)"},
                   {"a", "a or project = x and project = y or a and labels has x"}};
  for (const auto& [simple, respelt] : same) {
    INFO(respelt);
    CHECK(branches_of(simple).size() == 1);
    CHECK(branches_of(simple) == branches_of(respelt));
  }
  CHECK(branches_of("project in (B, a)").front().tests == std::vector<TextTest>{{0, {"a", "b"}}});
  CHECK(branches_of("labels has x or labels has y").size() == 2);
  CHECK(branches_of("3 of (" + each_of("labels has ", 8, ", ") + ")").size() == 56);
  CHECK(branches_of(each_of("project = ", 3000, " or ")).size() == 1);
  CHECK(Policy::compile(projects(), "a or not a or project = x").always_holds());
  CHECK_FALSE(Policy::compile(projects(), "project = x").always_holds());
}

TEST_CASE("policies on texts that no key can hold are refused") {
  const Cases cases{
      {"project != x", "an enum"},
      {"project not in (x)", "an enum"},
      {"not labels has x", "an enum"},
      {"not not project = x", "cannot be negated"},
      {"not (a and 1 of (a, (project = x)))", "column 22: project has the type text"},
      {"project < x", "expected = or 'in'"},
      {"labels = x", "expected 'has'"},
      {"labels has \"x;y\"", "cannot hold ';'"},
      {"project = \"\"", "never empty"},
      {"project = 'x'", "only straight double quotes"},
      {"project = x and project = y", "can never hold"},
      {"8 of (" + each_of("labels has ", 32, ", ") + ")", "744 branches; declare the values as a set"},
      {each_of("labels has ", 745, " or "), "744 branches"},
      {"project in (" + each_of("", 16385, ",") + ")", "16384 edges"}};
  for (const auto& [text, message] : cases)
    CHECK_THAT(refusal([&text = text] { branches_of(text); }), Contains(message));
  CHECK(branches_of("not a and project = x").size() == 1);
}

TEST_CASE("a record's texts are trimmed, composed, sorted and limited") {
  const auto texts = [](const Texts& given) { return read_record(projects(), given).texts; };
  const std::vector<Text> read = texts({"owner= Zu\u0308rich; x ", "labels=b;C;", "labels=a;B", "project="});
  CHECK(read == std::vector<Text>{{2, "a"}, {2, "b"}, {2, "C"}, {4, "Z\u00FCrich; x"}});
  CHECK_NOTHROW(check_texts(read));
  CHECK(texts({"project=" + std::string(1024, 'x'), "labels=" + each_of("", 256, ";")}).size() == 257);
  CHECK_THAT(refusal([&] { texts({"project=" + std::string(1025, 'x')}); }), Contains("1024 bytes"));
  CHECK_THAT(refusal([&] {
               texts({"labels=" + each_of("", 256, ";"), "labels=z"});
             }),
             Contains("limit of 256"));
  CHECK_THAT(refusal([&] { texts({"project=a\tb"}); }), Contains("control character"));
  CHECK_THAT(refusal([&] { texts({"project=a", "project=b"}); }), Contains("two different values"));
  CHECK_THAT(refusal([] { encode_attributes(projects(), {}); }), Contains("only kpabe-compact"));

  for (const std::vector<Text>& bad : std::vector<std::vector<Text>>{{{0, ""}},
                                                                     {{0, " a"}},
                                                                     {{0, "u\u0308"}},
                                                                     {{0, "\xFF"}},
                                                                     {{1, "a"}, {0, "b"}},
                                                                     {{0, "A"}, {0, "a"}},
                                                                     {{0, "B"}, {0, "a"}},
                                                                     {{9999, "a"}}})
    CHECK_THROWS_WITH(check_texts(bad), Contains("damaged"));
}

TEST_CASE("a schema may have only texts, with defaults") {
  const Schema schema = schema_of(R"({"name": "t", "type": "text", "default": " X"},
      {"name": "g", "type": "tags", "default": ["b", "A"]}, {"name": "r", "type": "text", "required": true})");
  CHECK(schema.wires() == 0);
  CHECK(
      Schema::from_canonical(schema.canonical()).canonical() ==
      R"({"attributes":[{"name":"t","type":"text","default":"X"},{"name":"g","type":"tags","default":["A","b"]},)"
      R"({"name":"r","type":"text","required":true}]})");
  CHECK(Policy::compile(schema, "t = x and g has a").admits(read_record(schema, Texts{"r=1"})));
  for (const std::string empty : {"t=", "g="})
    CHECK_THAT(refusal([&] { read_record(schema, Texts{"r=1", empty}); }), Contains("cannot be empty"));
  CHECK_THAT(refusal([&] { read_record(schema, Texts{"r= "}); }), Contains("is required"));
}

TEST_CASE("a table needs a column for each text") {
  const std::string whole = "project,a,labels,owner\nApollo,1,x;y,\n";
  MemorySource source(bytes_of(whole));
  RecordTable records(projects(), source);
  table::Row row;
  REQUIRE(records.next(row));
  CHECK(records.record(row) == read_record(projects(), Texts{"project=Apollo", "a", "labels=y;x"}));

  const std::string partial = "project,a,labels\nApollo,1,x\n";
  MemorySource other(bytes_of(partial));
  CHECK_THAT(refusal([&] { RecordTable(projects(), other); }),
             Contains("no column for the attribute 'owner'"));
}

TEST_CASE("appended attributes start a new wire, through any chain of extensions") {
  const std::string a = R"({"name": "a", "type": "bool"})";
  const std::string at = a + R"(, {"name": "t", "type": "text"})";
  const std::string atbc = at + R"(, {"name": "b", "type": "bool"}, {"name": "c", "type": "bool"})";
  const std::string atbcd = atbc + R"(, {"name": "d", "type": "bool"})";
  const Schema first = schema_of(a);
  const Schema third = first.appended(schema_of(at)).appended(schema_of(atbc));
  const Schema last = Schema::from_canonical(third.canonical()).appended(schema_of(atbcd));
  CHECK(read_record(last, Texts{"a", "b", "c", "d"}).wires == WireValues{8, 12, 8});
  CHECK(last.appended(last).canonical() == last.canonical());
  CHECK(last.appended(schema_of(atbcd)).canonical() == last.canonical());
  CHECK_THAT(refusal([&] { static_cast<void>(schema_of(atbc).appended(last)); }), Contains("new_wire"));
  CHECK_THAT(refusal([&] { static_cast<void>(last.appended(third)); }), Contains("drops the attribute 'd'"));
  CHECK_THAT(refusal([&] { third.check_extension(schema_of(atbc)); }), Contains("new_wire"));
  CHECK_THAT(refusal([&] { first.check_extension(third); }), Contains("kpabe-compact"));

  const Record old = read_record(first, Texts{"a"});
  CHECK_FALSE(Policy::compile(last, "not b").admits(old));
  CHECK(Policy::compile(last, "a or b").admits(old));
  CHECK(name_attributes(last, old).size() == 1);
  const Record fresh = read_record(last, Texts{"a", "t=x", "d"});
  CHECK(Policy::compile(first, "a").admits(fresh));
  CHECK(name_attributes(first, fresh).size() == 1);
}

TEST_CASE("the carriable values are exactly those that records have") {
  const Schema schema = schema_of(R"({"name": "a", "type": "bool"}, {"name": "t", "type": "text"},
      {"name": "e", "type": "enum", "values": ["x"], "capacity": 3}, {"name": "s", "type": "set", "values": ["x"], "capacity": 2},
      {"name": "n", "type": "number", "min": 0, "max": 40}, {"name": "z", "type": "number", "min": 0, "max": 0})");
  std::vector<std::uint16_t> seen(schema.wires());
  for (std::uint64_t i = 0; i < std::uint64_t{2} * 3 * 4 * 41; ++i) {
    WireValues wires(schema.wires());
    schema.attributes()[0].store({i % 2}, wires);
    schema.attributes()[2].store({i / 2 % 3}, wires);
    schema.attributes()[3].store(std::vector<Codes>{{}, {0}, {1}, {0, 1}}[i / 6 % 4], wires);
    schema.attributes()[4].store({i / 24}, wires);
    for (std::size_t w = 0; w < wires.size(); ++w) seen[w] |= static_cast<std::uint16_t>(1U << wires[w]);
  }
  CHECK(schema.carriable() == seen);
}
