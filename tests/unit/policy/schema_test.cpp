#include <catch2/catch.hpp>
#include <utility>

#include "fixtures.hpp"
#include "policy/text.hpp"
#include "support/checks.hpp"

using namespace latcrypt;
using namespace latcrypt::policy;
using namespace latcrypt::test;
using Catch::Contains;

namespace {

/// The example of formats/spec/policy.md.
const char* const kExample = R"(
  {"name": "urgent", "type": "bool"},
  {"name": "weather", "type": "enum", "values": ["fog", "rain", "snow"], "capacity": 12},
  {"name": "tags", "type": "set", "values": ["hr", "r&d"], "default": ["hr"]},
  {"name": "wind", "type": "number", "min": 0, "max": 2.5e1, "step": 0.50, "round": "down"},
  {"name": "month", "type": "date", "min": "2012-01-01", "max": "2012-06-30", "step": "month"})";

std::string described(const Schema& schema, const WireValues& wires) {
  Texts parts;
  for (const NamedValue& named : name_attributes(schema, wires)) parts.push_back(join(named.values, ";"));
  return join(parts, " ");
}

}  // namespace

TEST_CASE("the specification's known answer") {
  const Schema schema = schema_of(kExample);
  CHECK(schema.canonical() ==
        R"({"attributes":[{"name":"urgent","type":"bool"},)"
        R"({"name":"weather","type":"enum","values":["fog","rain","snow"],"capacity":12},)"
        R"({"name":"tags","type":"set","values":["hr","r&d"],"capacity":2,"default":["hr"]},)"
        R"({"name":"wind","type":"number","min":0,"max":25,"step":0.5,"round":"down"},)"
        R"({"name":"month","type":"date","min":"2012-01-01","max":"2012-06-30","step":"month"}]})");
  CHECK(to_hex(schema.layout()) ==
        "0000000100000000000000"
        "0004000b00000000000000"
        "0108000100000000000000"
        "000a003200000000000000"
        "0010000500000000000000");
  CHECK(schema.wires() == 5);
  CHECK(schema.bits() == 16);
  CHECK(schema.attributes()[3].position(0) == BitPosition{2, 1});
  CHECK(encode_attributes(schema, Texts{"urgent", "weather=snow", "wind=9.7", "month=2012-04-01"}) ==
        WireValues{8, 2, 9, 3, 6});
  CHECK(to_hex(Policy::compile(schema, "weather = snow or wind > 20").diagram.encode()) ==
        "0400"
        "03000100010001000100010001000100010001000000000000000000000000000000"
        "02000100010002000000010001000200000001000100020000000100010002000000"
        "01000300030000000300030003000300030003000300030003000300030003000300");
}

TEST_CASE("the canonical text reads back, and no other spelling passes for it") {
  const std::string text =
      schema_of(std::string(kExample) + R"(,{"name":"q\"\\","type":"bool","required":true})").canonical();
  CHECK(Schema::from_canonical(text).canonical() == text);
  CHECK(Schema::parse("\xEF\xBB\xBF\r\n" + text + "\r\n\r\n").canonical() == text);
  CHECK(failure_of([&] { Schema::from_canonical(text + " "); }) == Cause::damaged);
  CHECK(failure_of([&] { Schema::from_canonical(text.substr(1)); }) == Cause::damaged);
  CHECK(Schema::of_bools(Texts{" a"}).canonical() == schema_of(R"({"type":"bool","name":"a"})").canonical());
}

TEST_CASE("numbers are exact decimals") {
  const Schema fine =
      schema_of(R"({"name":"x","type":"number","min":0.1,"max":0.10000000000000000003,"step":1e-20})");
  CHECK(encode_attributes(fine, Texts{"x=0.10000000000000000002"}) == WireValues{8});

  const Schema wide = schema_of(R"({"name":"x","type":"number","min":0,"max":18446744073709551615})");
  CHECK(wide.bits() == 64);
  CHECK(holds(wide, "x > 18446744073709551614", {"x=18446744073709551615"}));
  CHECK_FALSE(holds(wide, "x != 18446744073709551615", {"x=18446744073709551615"}));
  CHECK_FALSE(holds(wide, "x > 18446744073709551614", {"x=18446744073709551614"}));
}

TEST_CASE("a wrong schema is refused, with the place and the cause") {
  const std::string number = R"({"name":"x","type":"number",)";
  const std::string date = R"({"name":"x","type":"date",)";
  for (const auto& [attributes, message] : Cases{
           {"", "at least one attribute"},
           {"\n  {\"name\":\"a\",}", "line 2, column 15: this is not valid JSON"},
           {"\r\n{\"name\":\"é\",\"tipe\":1,\"type\":\"bool\"}",
            "line 2, column 13: the type bool has no key 'tipe'; did you mean 'type'?"},
           {R"({"name":"a","type":"bool","name":"b"})", "column 43: the key 'name' is given twice"},
           {R"({"name":"a","type":"bool"},{"name":"A","type":"bool"})", "declared twice"},
           {R"({"name":"a","type":"int"})", "no type 'int'"},
           {R"({"name":"a=b","type":"bool"})", "cannot hold '='"},
           {R"({"name":"a\u001b[2J","type":"bool"})", "'a\\x1b[2J' holds a control character"},
           {R"({"name":"a","type":"bool","required":true,"default":true})", "cannot both"},
           {R"({"name":"a","type":"enum","values":["\u00fc","u\u0308"]})", "listed twice"},
           {R"({"name":"a","type":"enum","values":["x","y"],"capacity":1})", "from 2 to 2^32"},
           {R"({"name":"a","type":"enum","values":["x"],"required":false})", "only if it has a \"default\""},
           {R"({"name":"a","type":"set","values":["x;y"]})", "cannot hold ';'"},
           {R"({"name":"a","type":"set","values":["x"],"capacity":4097})", "limit of 4096 attribute bits"},
           {number + R"("min":0})", "\"max\" is missing"},
           {number + R"("min":1,"max":0})", "\"min\" is above \"max\""},
           {number + R"("min":0,"max":1,"step":0})", "above 0"},
           {number + R"("min":0,"max":1,"step":1e-999999999999})", "over 60 digits"},
           {number + R"("min":0,"max":18446744073709551616})", "over 2^64 values"},
           {number + R"("min":0,"max":9,"default":10})", "column 71: x: '10' is outside the range 0 to 9"},
           {number + R"("min":0,"max":9,"round":"up"})", "can only be \"down\""},
           {date + R"("min":"2012-01-15","max":"2013-01-01","step":"month"})", "start of a month"},
           {date + R"("min":"2013-02-29","max":"2014-01-01"})", "not in the calendar"},
           {std::string(100000, '['), "nested deeper"},
           {std::string(kMaxSchemaBytes, ' '), "limit of 4 MiB"},
           {"\"\xE9\"", "not UTF-8"}}) {
    CHECK_THAT(refusal([&given = attributes] { schema_of(given); }), Contains(message));
  }
}

TEST_CASE("attributes take the fewest wires, up to the limit of bits") {
  CHECK(Schema::of_bools(numbered(128)).wires() == 32);
  CHECK(Schema::of_bools(numbered(4096)).wires() == 1024);
  CHECK_THAT(refusal([] { Schema::of_bools(numbered(4097)); }), Contains("limit of 4096 attribute bits"));

  Texts declarations;
  for (const std::string& name : numbered(1365)) {
    declarations.push_back(R"({"type":"number","min":0,"max":7,"name":")" + name + "\"}");
  }
  const Schema padded = schema_of(join(declarations, ","));
  CHECK(padded.bits() == 4095);
  CHECK(padded.wires() == 1365);
}

TEST_CASE("a record follows the rules on defaults, ranges and steps") {
  const Schema schema = schema_of(kExample);
  const auto record = [&](Texts more) {
    more.insert(more.end(), {"weather=FOG", "month=2012-06"});
    return described(schema, encode_attributes(schema, more));
  };
  CHECK(record({"wind=25"}) == "false fog hr 25 2012-06-01");
  CHECK(record({"Wind = 0.99", "urgent=true", "tags=R&D", "tags=hr"}) == "true fog hr;r&d 0.5 2012-06-01");
  CHECK(record({"wind=0", "urgent=false", "tags="}) == "false fog  0 2012-06-01");

  for (const auto& [assignment, message] : Cases{{"urgent", "wind has no value, and no default"},
                                                 {"wind", "needs a value"},
                                                 {"wind=25.01", "outside the range 0 to 25"},
                                                 {"wind=-0.1", "outside the range"},
                                                 {"wind=nan", "not a number"},
                                                 {"wnid=1", "did you mean 'wind'?"},
                                                 {"urgent=maybe", "neither true nor false"},
                                                 {"weather=snwo", "did you mean 'snow'?"},
                                                 {"weather=rain", "two different values"},
                                                 {"month=2012-02-02", "off the step (month)"},
                                                 {"month=2012", "a whole year"}}) {
    CHECK_THAT(refusal([&, &given = assignment] { record({given}); }), Contains(message));
  }

  const Schema strict = schema_of(R"({"name":"secret","type":"bool","required":true})");
  CHECK_THAT(refusal([&] { encode_attributes(strict, Texts{}); }), Contains("is required"));
}

TEST_CASE("any wire values have names") {
  const Schema schema = schema_of(kExample);
  CHECK(described(schema, WireValues(5, 15)) == "true #11 hr;r&d 25 2012-06-01");
  CHECK(failure_of([&] { name_attributes(schema, WireValues(4)); }) == Cause::damaged);
  CHECK(failure_of([&] { name_attributes(schema, WireValues(5, 16)); }) == Cause::damaged);
}

TEST_CASE("an extension only adds values") {
  const Schema old = schema_of(kExample);
  const auto edited = [](const std::string& from, const std::string& to) {
    std::string text = kExample;
    return schema_of(text.replace(text.find(from), from.size(), to));
  };
  const Schema next = edited(R"("snow"])", R"("snow", "hail"])");
  CHECK_NOTHROW(old.check_extension(next));
  CHECK(next.layout() == old.layout());
  CHECK(next.canonical() != old.canonical());
  CHECK(Policy::compile(next, "not weather in (fog)").diagram ==
        Policy::compile(old, "weather != fog").diagram);

  const WireValues hail = encode_attributes(next, Texts{"weather=hail", "wind=0", "month=2012-01-01"});
  CHECK(Policy::compile(old, "weather != fog").diagram.walk(hail).accepted);
  const Policy listed = Policy::compile(old, "weather in (fog, rain, snow)");
  CHECK_FALSE(listed.diagram.walk(hail).accepted);
  CHECK_FALSE(listed.always_holds());
  CHECK(Policy::compile(old, "weather = fog or weather != fog").always_holds());

  for (const Texts& edit :
       std::vector<Texts>{{"urgent", "hot", "'hot' in the place of 'urgent'"},
                          {R"("fog", "rain")", R"("rain", "fog")", "'rain' of weather in the place of 'fog'"},
                          {R"(, "snow")", "", "drops the value 'snow'"},
                          {": 12", ": 16", "changes the capacity"},
                          {R"("r&d")", R"("r&d", "legal")", "has room for 2"},
                          {"enum", "set", "changes the type"},
                          {R"("min": 0)", R"("min": -0.5)", "range or step"},
                          {R"(, "round": "down")", "", "rounding"},
                          {R"(["hr"])", "[]", "default"},
                          {R"("bool")", R"("bool", "required": true)", "required"},
                          {R"("step": "month"})", R"("step": "month"}, {"name": "z", "type": "bool"})",
                           "adds the attribute 'z'"}}) {
    CHECK_THAT(refusal([&] { old.check_extension(edited(edit[0], edit[1])); }), Contains(edit[2]));
  }
}

TEST_CASE("only a canonical diagram is decoded") {
  const Schema schema = Schema::of_bools(numbered(12));
  const Diagram good = Policy::compile(schema, "a0 and a4 or a1 and a5 or a8").diagram;
  REQUIRE(good.nodes.size() == 5);
  CHECK(Diagram::decode(good.encode(), 3) == good);
  CHECK(Diagram::decode(Diagram{}.encode(), 3) == Diagram{});

  const auto fault = [&](void (*edit)(Diagram&)) -> std::string {
    Diagram bad = good;
    edit(bad);
    try {
      Diagram::decode(bad.encode(), 3);
    } catch (const Error& error) {
      if (error.cause() == Cause::damaged) return error.what();
    }
    return "";
  };
  CHECK_THAT(fault([](Diagram& d) { d.nodes[0].wire = 3; }), Contains("does not have"));
  CHECK_THAT(fault([](Diagram& d) { d.nodes[0].children.fill(kAccept); }), Contains("decides nothing"));
  CHECK_THAT(fault([](Diagram& d) { d.nodes[0].children[0] = 60000; }), Contains("precedes its child"));
  CHECK_THAT(fault([](Diagram& d) { d.nodes[2] = d.nodes[1]; }), Contains("out of order"));
  CHECK_THAT(fault([](Diagram& d) { std::swap(d.nodes[1], d.nodes[2]); }), Contains("out of order"));
  CHECK_THAT(fault([](Diagram& d) {
               d.nodes[4].wire = 1;
               d.nodes[4].children[0] = 5;
             }),
             Contains("do not rise"));
  CHECK_THAT(fault([](Diagram& d) { d.nodes[4].children = {3, 4}; }), Contains("unreachable"));
  CHECK_THAT(fault([](Diagram& d) { d.nodes.pop_back(); }), Contains("size is wrong"));
  CHECK_THAT(fault([](Diagram& d) { d.root = kAccept; }), Contains("size is wrong"));
  CHECK_THAT(fault([](Diagram& d) { d.root = kMaxNodes + kFirstNode; }), Contains("too many"));
  CHECK(failure_of([&] { Diagram::decode({}, 3); }) == Cause::damaged);
  CHECK(failure_of([&] { return good.walk(WireValues{}); }) == Cause::damaged);
}
