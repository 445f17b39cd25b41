// Ordered enums, times, optional values and restricted attributes.

#include <algorithm>
#include <array>
#include <catch2/catch.hpp>
#include <ctime>
#include <optional>
#include <random>

#include "fixtures.hpp"
#include "policy/cover.hpp"
#include "policy/syntax.hpp"
#include "policy/text.hpp"

using namespace latcrypt;
using namespace latcrypt::policy;
using namespace latcrypt::test;
using Catch::Contains;

namespace {

const Schema& events() {
  static const Schema schema = schema_of(R"(
      {"name": "c0", "type": "bool", "optional": true},
      {"name": "c1", "type": "enum", "values": ["a0", "a1", "a2", "a3"], "ordered": true, "optional": true},
      {"name": "c2", "type": "number", "min": 0, "max": 14, "optional": true},
      {"name": "c3", "type": "date", "min": "2024-02-28T20:00Z", "max": "2024-03-01T03:00Z", "step": "hour", "optional": true},
      {"name": "c4", "type": "number", "min": 0, "max": 5})");
  return schema;
}

/// An event has an index for each column of events(), or -1 where the value is missing.
using Event = std::array<int, 5>;
constexpr Event kEventValues{2, 4, 15, 32, 6};

/// SQL's truth values are ordered false, unknown, true. So `and` is their least, and K of m their Kth
/// greatest.
struct SqlFormula {
  std::string text;
  std::vector<int> truth;
};

class SqlModel {
 public:
  explicit SqlModel(unsigned seed) : random_(seed), events_(24) {
    for (Event& event : events_) {
      for (std::size_t c = 0; c < event.size(); ++c)
        event[c] = c < 4 && below(4) == 0 ? -1 : below(kEventValues[c]);
    }
  }

  std::vector<Record> records() {
    std::vector<Record> made;
    for (const Event& event : events_) {
      Texts given;
      for (std::size_t c = 0; c < event.size(); ++c) {
        if (event[c] >= 0) given.push_back("c" + std::to_string(c) + "=" + spell(c, event[c]));
      }
      made.push_back(read_record(events(), given));
    }
    return made;
  }

  SqlFormula formula(int depth) {
    SqlFormula made = depth == 0 || below(5) == 0 ? test() : junction(depth);
    if (below(3) > 0) return made;
    for (int& truth : made.truth) truth = 2 - truth;
    return {"not (" + made.text + ")", made.truth};
  }

 private:
  int below(int bound) { return static_cast<int>(random_() % static_cast<unsigned>(bound)); }

  std::string spell(std::size_t column, int value) {
    if (column != 3) return (column == 1 ? "a" : "") + std::to_string(value);
    const int zone = below(3);
    const std::time_t time =
        1709150400 + 3600 * value + std::array{0, 19800, -28800}[static_cast<std::size_t>(zone)];
    std::tm parts{};
    std::string text(32, ' ');
    text.resize(std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M", gmtime_r(&time, &parts)));
    return text + std::array{"Z", "+05:30", "-0800"}[static_cast<std::size_t>(zone)];
  }

  SqlFormula test() {
    const auto c = static_cast<std::size_t>(below(5));
    const auto kind = static_cast<std::size_t>(c == 4 ? 2 + below(6) : below(c == 0 ? 5 : 8));
    const int x = below(kEventValues[c]);
    const int y = below(kEventValues[c]);
    const std::string first = spell(c, x);
    const std::string second = spell(c, y);
    const Texts texts{"is missing",
                      "IS NOT MISSING",
                      "= " + first,
                      "!= " + first,
                      "not in (" + first + ", " + second + ")",
                      "< " + first,
                      ">= " + first,
                      "not between " + first + " and " + second};
    SqlFormula made{"c" + std::to_string(c) + " " + texts[kind], {}};
    for (const Event& event : events_) {
      const int v = event[c];
      const std::array holds{v < 0, v >= 0, v == x, v != x, v != x && v != y, v < x, v >= x, v < x || y < v};
      made.truth.push_back(v < 0 && kind > 1 ? 1 : (holds[kind] ? 2 : 0));
    }
    return made;
  }

  SqlFormula junction(int depth) {
    const int size = 2 + below(2);
    const int count = 1 + below(size);
    Texts parts;
    std::vector<std::vector<int>> truths(events_.size());
    for (int i = 0; i < size; ++i) {
      const SqlFormula operand = formula(depth - 1);
      parts.push_back(operand.text);
      for (std::size_t e = 0; e < truths.size(); ++e) truths[e].push_back(operand.truth[e]);
    }
    SqlFormula made{std::to_string(count) + " of (" + join(parts, ", ") + ")", {}};
    if (count == 1 || count == size) made.text = "(" + join(parts, count == 1 ? " or " : " and ") + ")";
    for (std::vector<int>& each : truths) {
      std::ranges::sort(each);
      made.truth.push_back(each[static_cast<std::size_t>(size - count)]);
    }
    return made;
  }

  std::mt19937 random_;
  std::vector<Event> events_;
};

/// Returns the value that a text is stored as, or the refusal.
std::string stored_as(const Schema& schema, const std::string& text) {
  std::string value;
  const std::string message = refusal(
      [&] { value = name_attributes(schema, read_record(schema, Texts{"x=" + text})).at(0).values.at(0); });
  return value.empty() ? message : value;
}

Schema dated(const std::string& keys) {
  return schema_of(R"({"name": "x", "type": "date", "min": "2020-01-01", "max": "2029-12-31", )" + keys +
                   "}");
}

}  // namespace

TEST_CASE("random policies on optional values and times agree with SQL's logic, as do their covers") {
  std::array<int, 3> outcomes{};
  for (unsigned seed = 0; seed < 120; ++seed) {
    SqlModel model(seed);
    const auto [text, truth] = model.formula(2);
    INFO(text);
    const Tree tree = parse(events(), text);
    const Diagram diagram = sole_diagram(compile(events(), tree));
    REQUIRE(sole_diagram(compile(events(), parse(events(), print(tree)))) == diagram);
    const std::vector<Clause> clauses = cover(events(), diagram).value();
    const std::vector<Record> records = model.records();
    for (std::size_t r = 0; r < records.size(); ++r) {
      const Bits bits = bits_of(events(), records[r].wires);
      REQUIRE(diagram.accepts(records[r].wires) == (truth[r] == 2));
      REQUIRE(std::ranges::any_of(clauses, [&](const Clause& c) { return admits(c, bits); }) ==
              (truth[r] == 2));
      ++outcomes[static_cast<std::size_t>(truth[r])];
    }
  }
  CHECK(std::ranges::min(outcomes) > 200);
}

TEST_CASE("a missing value takes one more code, and is named") {
  CHECK(events().bits() == 2 + 3 + 4 + 6 + 3);
  CHECK(Schema::from_canonical(events().canonical()).layout() == events().layout());
  CHECK(Schema::parse(events().pretty()).canonical() == events().canonical());
  CHECK(name_attributes(events(), read_record(events(), Texts{"c4=1", "c2="})).size() == 1);
  const auto clause = [](const std::string& text) {
    return describe(events(), cover(events(), Policy::compile(events(), text).diagram).value().at(0));
  };
  CHECK(clause("c0 is missing") == "c0 is missing");
  CHECK(clause("c2 >= 12 or c2 is missing") == "(c2 between 12 and 14 or c2 is missing)");
  CHECK(clause("not c0") == "c0 = false");
  CHECK_THAT(refusal([] { Policy::compile(events(), "c4 is missing"); }), Contains("not \"optional\""));
  CHECK(holds(Schema::of_bools(Texts{"is", "missing"}), "is and not missing", {"is"}));

  for (const auto& [keys, message] :
       Cases{{R"("type": "bool", "default": true)", "optional and have a default"},
             {R"("type": "bool", "required": true)", "optional and required"},
             {R"("type": "bool", "restricted": true)", "optional and restricted"},
             {R"("type": "set", "values": ["a"])", "no key 'optional'"},
             {R"("type": "number", "min": 0, "max": 18446744073709551615)", "no code"}}) {
    CHECK_THAT(refusal([&keys = keys] { schema_of(R"({"name": "x", "optional": true, )" + keys + "}"); }),
               Contains(message));
  }
}

TEST_CASE("the time stamps of common logs are read, in UTC") {
  const Schema schema = dated(R"("step": "second", "round": "down")");
  for (const char* text :
       {"2024-04-02T10:15:00Z", "2024-04-02 10:15:00,123", "Tue Apr 02 10:15:00 2024",
        "Tue Apr  2 10:15:00 UTC 2024", "Tue Apr 2 12:15:00 2024 +0200", "[Tue Apr 02 10:15:00.123456 2024]",
        "[02/Apr/2024:03:15:00 -0700]", "Tue, 02 Apr 2024 10:15:00 GMT", "20240402T101500Z",
        "2024-04-02 12:15:00.5 +0200 CEST", "2024-04-01T23:15-11:00",
        "Tue Apr 02 2024 12:15:00 GMT+0200 (Central European Summer Time)", "1712052900", "1712052900.25",
        "1712052900123"}) {
    INFO(text);
    CHECK(stored_as(schema, text) == "2024-04-02T10:15:00Z");
  }
  CHECK(stored_as(schema, "2029-12-31 23:59:59.9") == "2029-12-31T23:59:59Z");
  for (const auto& [text, message] : Cases{{"Apr  2 10:15:00", "no year"},
                                           {"Tue Apr 2 10:15:00 CST 2024", "names its zone"},
                                           {"2024-04-02 10:75", "no clock shows"},
                                           {"2024-04", "a whole month"},
                                           {"2020-01-01T00:00+01:00", "outside the range"}})
    CHECK_THAT(stored_as(schema, text), Contains(message));
  CHECK_THAT(stored_as(dated(R"("step": "minute")"), "2024-04-02 10:15:01"), Contains("off the step"));
  CHECK(stored_as(dated(R"("round": "down")"), "Tue Apr 2 23:15:00 CST 2024") == "2024-04-02");
}

TEST_CASE("a policy's time is refused where the step would not keep it") {
  const Schema schema = dated(R"("step": "hour", "round": "down")");
  CHECK_THAT(refusal([&] { Policy::compile(schema, "x <= 2024-04-02T10:15"); }),
             Contains("rounded down to the hour"));
  CHECK_THAT(refusal([&] { Policy::compile(schema, "x > 2024-04-02"); }), Contains("that day or its start"));
  CHECK(holds(schema, "x >= 2024-04-02 and x < 2024-04-02T11:00", {"x=2024-04-02 10:59"}));
}

TEST_CASE("the order of day and month comes from the schema, or does not matter") {
  const Schema british = dated(R"("order": "dmy")");
  CHECK(stored_as(british, "01/02/2024") == "2024-02-01");
  CHECK(stored_as(british, "2024-01-02") == "2024-01-02");
  CHECK(stored_as(dated(R"("order": "mdy")"), "1/2/24") == "2024-01-02");
  CHECK_THAT(stored_as(british, "3/25/2024"), Contains("does not follow the schema's \"order\""));
  CHECK_THAT(stored_as(dated(R"("step": "day")"), "01/02/2024"), Contains("\"order\""));
  CHECK(stored_as(dated(R"("step": "year", "round": "down")"), "01/02/2024") == "2024-01-01");
  CHECK_NOTHROW(dated(R"("step": "day")").check_extension(british));
  CHECK_THAT(refusal([&] { british.check_extension(dated(R"("order": "mdy")")); }),
             Contains("order of day and month"));
}

TEST_CASE("a restricted attribute is withheld unless it is granted") {
  const std::string start =
      R"({"name": "t", "type": "text"}, {"name": "a", "type": "bool"}, {"name": "geo", "type": "bool")";
  const Schema open = schema_of(start + "}");
  const Schema schema = schema_of(start + R"(, "restricted": true})");
  const Policy policy = Policy::compile(schema, "a or t = x");
  const Policy withheld = policy.restricted(schema, {});
  CHECK(withheld.understood == "(a or (t = x)) and (not geo)");
  for (const char* given : {"a", "t=x"}) {
    CHECK(withheld.admits(read_record(schema, Texts{given})));
    CHECK_FALSE(withheld.admits(read_record(schema, Texts{given, "geo"})));
    CHECK(policy.restricted(schema, Texts{"GEO"}).admits(read_record(schema, Texts{given, "geo"})));
  }
  CHECK_FALSE(
      Policy::compile(schema, "a or not a").restricted(schema, {}).admits(read_record(schema, Texts{"geo"})));
  CHECK_THAT(refusal([&] { static_cast<void>(policy.restricted(schema, Texts{"a"})); }),
             Contains("not restricted"));
  CHECK_THAT(refusal([&] { static_cast<void>(Policy::compile(schema, "geo").restricted(schema, {})); }),
             Contains("without a grant"));

  CHECK(open.newly_restricted(schema) == "geo");
  CHECK(schema_of(R"({"name": "t", "type": "text"})").newly_restricted(schema) == "geo");
  CHECK_FALSE(schema.newly_restricted(schema));
  CHECK_THAT(refusal([&] { schema.check_extension(open); }), Contains("lifts the restriction"));
  CHECK_THAT(refusal([&] { schema.require_none_restricted(); }), Contains("geo is restricted"));
}
