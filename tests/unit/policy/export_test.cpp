// Tables as other programs export them: JSON Lines, missing values and dates in either order; and their
// schemas.

#include <catch2/catch.hpp>

#include "fixtures.hpp"
#include "policy/inference.hpp"
#include "policy/record_table.hpp"
#include "policy/text.hpp"

using namespace latcrypt;
using namespace latcrypt::policy;
using namespace latcrypt::test;
using Catch::Contains;

namespace {

/// Returns a line for each record, as `a=1 b=x;y`, and for each refusal and warning.
std::string transcript(const Schema& schema, const std::string& text, const api::TableFields& settings = {}) {
  std::string out;
  MemorySource source(bytes_of(text));
  const std::string failure = refusal([&] {
    RecordTable records(
        schema, source, [&](const std::string& warning) { out += "warning: " + warning + "\n"; }, settings);
    for (table::Row row; records.next(row);) {
      Texts values;
      const std::string message = refusal([&] {
        for (const NamedValue& each : name_attributes(schema, records.record(row)))
          values.push_back(each.name + "=" + join(each.values, ";"));
      });
      out += (message == "(not refused)" ? join(values, " ") : message) + "\n";
    }
  });
  return failure == "(not refused)" ? out : out + "stopped: " + failure;
}

Schema logs() {
  return schema_of(R"({"name": "secret", "type": "bool"}, {"name": "labels", "type": "tags"},
      {"name": "run_time", "type": "number", "min": 0, "max": 9000, "step": 0.001, "optional": true})");
}

Inference inferred(const std::string& text, const api::InferenceFields& settings = {}) {
  MemorySource source(bytes_of(text));
  return infer(source, settings, [](const std::string&) {});
}

}  // namespace

TEST_CASE("JSON Lines gives a record for each line") {
  CHECK(
      transcript(
          logs(),
          "\xEF\xBB\xBF\r\n"
          R"({"msg": "a,\"b", "Secret": true, "labels": ["x", 7], "run_time": 1.250, "o": {"secret": [{}]}})"
          "\r\n\r\n"
          R"( { "secret":"no","run_time":null,"labels":"p;q" } )"
          "\n"
          R"({"run_time": 2e1, "secret": 0})") ==
      "secret=true labels=7;x run_time=1.25\nsecret=false labels=p;q\nsecret=false labels= run_time=20\n");

  const std::string line = R"({"a" : [1, {"b": 2}] ,"c":-1.50,"d":"x\"","e":null,"f":7})";
  Texts written;
  for (const Member& member : read_members_of(line))
    written.push_back(std::string(member.written_name).append(member.written_value));
  CHECK(written == Texts{R"("a"[1, {"b": 2}])", R"("c"-1.50)", R"("d""x\"")", R"("e"null)", R"("f"7)"});
}

TEST_CASE("a line of JSON that is unclear is refused, and the next is read") {
  const std::string good = R"({"secret": true, "labels": [], "run_time": 1})";
  for (const auto& [line, message] :
       Cases{{R"({"labels": []})", "the row has no member 'secret'"},
             {R"({"secret": null})", "secret has no value"},
             {R"({"secret": true, "SECRET": false})", "two members are named 'secret'"},
             {R"({"secret": true, "runTime": 1})", "did you mean 'runTime'?"},
             {R"({"secret": [true]})", "takes a single value"},
             {R"({"secret": true, "labels": [["a"]]})", "array of single values"},
             {R"({"secret": true, "msg": "cut)", "not closed"},
             {R"({"secret": true} {"secret": false})", "not valid JSON"},
             {R"({"secret": true, "run_time": NaN})", "write null"},
             {"Traceback:", "not a JSON object"}}) {
    CHECK_THAT(
        transcript(logs(), join(Texts{good, line, good}, "\n")),
        Contains("\nline 2: ") && Contains(message) && Catch::EndsWith("\nsecret=true labels= run_time=1\n"));
  }
  CHECK_THAT(transcript(logs(), "[\n" + good + "]"), Contains("one JSON array"));
  CHECK_THAT(transcript(logs(), "Starting up\n" + good), Contains("line 1: the line is not a JSON object"));
  CHECK_THAT(transcript(logs(), R"({"secret": true, "run_time": 1})"),
             Contains("warning: no row has a member 'labels'"));
  CHECK(transcript(Schema::of_bools(Texts{"a"}), "{id},a\n1,yes\n") == "a=true\n");
}

TEST_CASE("NA is a value left out, unless the attribute has such a value") {
  const Schema schema =
      schema_of(R"({"name": "mass", "type": "number", "min": 0, "max": 9000, "optional": true},
      {"name": "state", "type": "enum", "values": ["NA", "TX"], "default": "TX"}, {"name": "secret", "type": "bool"})");
  CHECK(transcript(schema, "mass,state,secret\n5200,NA,1\nNA,null,1\nNaN,N/A,1\n") ==
        "mass=5200 state=NA secret=true\nstate=TX secret=true\nstate=TX secret=true\n");
  CHECK_THAT(transcript(schema, "mass,state,secret\n1,TX,NA\n"),
             Contains("secret has no value") && Contains("\"optional\""));
}

TEST_CASE("a table's other rows settle the order of day and month") {
  const Schema schema =
      schema_of(R"({"name": "day", "type": "date", "min": "2024-01-01", "max": "2024-12-31"})");
  CHECK(transcript(schema, "day\n3/25/2024\n4/2/2024\n") == "day=2024-03-25\nday=2024-04-02\n");
  CHECK(transcript(schema, "day\n4/2/2024\n5/2/2024\n25/3/2024\n") ==
        "day=2024-02-04\nday=2024-02-05\nday=2024-03-25\n");
  CHECK(transcript(schema, "{\"day\":\"4/2/2024\"}\n{\"day\":\"3/25/2024\"}") ==
        "day=2024-04-02\nday=2024-03-25\n");
  CHECK(transcript(schema, "day\n3/25/2024\n25/3/2024\n") == "day=2024-03-25\nday=2024-03-25\n");
  CHECK_THAT(transcript(schema, "day\n4/2/2024\n2024-05-06\n"),
             Contains("\"order\"") && Catch::EndsWith("\nday=2024-05-06\n"));
  CHECK_THAT(transcript(schema, "day\n3/25/2024\n25/3/2024\n4/2/2024\n"),
             Contains("line 4") && Contains("ambiguous"));
  CHECK_THAT(transcript(schema, "day\n3/25/2024\n4/2/2024\n25/3/2024\n"),
             Contains("line 4") && Contains("another order"));
  CHECK_THAT(transcript(schema, "day\n4/2/2024\n1/1/2024\n\"x"),
             Contains("day=2024-01-01\nstopped: line 4: a quote is never closed"));
}

TEST_CASE("a table's rows can be put together again, byte for byte") {
  const Schema schema = Schema::of_bools(Texts{"a", "geo"});
  const api::TableFields settings{.attributes = {"geo=false"}, .keep_bytes = true};
  const auto reread = [](const Schema& attributes, const std::string& text, const api::TableFields& given) {
    MemorySource source(bytes_of(text));
    RecordTable records(attributes, source, {}, given);
    std::string whole = records.header().bytes();
    table::Row row;
    while (records.next(row)) {
      CHECK(records.record(row).wires.size() == 1);
      whole += row.bytes();
    }
    return whole + row.before;
  };
  for (const std::string text :
       {"\xEF\xBB\xBFTitle\r\n\r\nid,a\r\n \"x\r\ny\" ,1\r\n,\r\n\"\",\"\"\n2,0\r3,1\r\n\r\n ",
        "Title\na\n1\n\n0", "\n{\"a\": 1}\r\n\r\n{\"a\": 0}\n"}) {
    CHECK(reread(schema, text, settings) == text);
  }
  // Where no column is an attribute, the search for the header reads a short table to its end.
  const std::string unlabelled = "x,y\n1,2\n\"\",\"\"\n\n,\n";
  CHECK(reread(Schema::of_bools(Texts{"geo"}), unlabelled, settings) == unlabelled);
  table::Row row;
  row.text = R"( "x,""" ,1,)";
  CHECK(table::written_cells(row, ',') == std::vector<std::string_view>{R"( "x,""" )", "1", ""});
  CHECK_THAT(transcript(schema, "a,geo\n1,1\n", settings), Contains("geo is given for every row"));
}

TEST_CASE("an inferred schema has the narrowest types, with room to grow") {
  const std::string table =
      "Our report\n\nok;level;mass;zip;day;seen;labels;note\n"
      "yes;INFO;5,5;02134;3/25/2024;2024-04-02 10:15;\"a;b\";\"two\nlines\"\n"
      "no;error;NA;02134;4/2/2024;2024-04-02 11:00;b;\n"
      "NO;Error;;02134;4/2/2024;2024-04-02T13:00+02:00;B;x\n";
  const Inference found = inferred(table);
  CHECK(found.schema.pretty() == R"({"attributes": [
  {"name":"ok","type":"bool","required":true},
  {"name":"level","type":"enum","values":["debug","INFO","warn","error"],"capacity":8,"ordered":true},
  {"name":"mass","type":"number","min":0,"max":20,"step":0.1,"optional":true},
  {"name":"zip","type":"enum","values":["02134"],"capacity":4},
  {"name":"day","type":"date","min":"2023-01-01","max":"2034-12-31","step":"day","order":"mdy"},
  {"name":"seen","type":"date","min":"2023-01-01T00:00:00Z","max":"2034-12-31T23:59:59Z","step":"minute"},
  {"name":"labels","type":"set","values":["a","b"],"capacity":4}
]}
)");
  CHECK(found.rows == 3);
  CHECK(found.records.size() == 2);
  CHECK(found.distinct == std::vector<std::size_t>{2, 2, 2, 1, 2, 2, 2});
  CHECK(
      inferred(table, {.columns = {"zip"}, .text_columns = {"labels"}}).schema.canonical() ==
      R"({"attributes":[{"name":"zip","type":"enum","values":["02134"],"capacity":4},{"name":"labels","type":"tags"}]})");
  CHECK(inferred("name\n" + join(numbered(257), "\n")).schema.has_texts());
  CHECK_FALSE(inferred("name\n" + join(numbered(256), "\n")).schema.has_texts());
  CHECK(inferred("{\"a\":-3}\n{\"b\":[\"x\"],\"o\":{}}").schema.canonical() ==
        R"({"attributes":[{"name":"a","type":"number","min":-10,"max":1,"step":1,"optional":true},)"
        R"({"name":"b","type":"set","values":["x"],"capacity":4,"default":[]}]})");
}

TEST_CASE("inference guesses at no ambiguous value") {
  CHECK_THAT(refusal([] { inferred("day\n4/2/2024\n"); }),
             Contains("day: '4/2/2024' is ambiguous") && Contains("\"order\""));
  CHECK_THAT(inferred("day\n4/2/2024\n", {.order = DateOrder::dmy}).schema.canonical(),
             Contains(R"("order":"dmy")"));
  CHECK_THAT(refusal([] { inferred("id\tpay\n1\t1,234\n"); }), Contains("pay: '1,234' is ambiguous"));
  CHECK_THAT(refusal([] { inferred("a,b\n1,\n", {.columns = {"b"}}); }), Contains("it has no values"));
  CHECK_THAT(refusal([] {
               inferred("a,state\n1,x\n", {.columns = {"a", "stat"}});
             }),
             Contains("did you mean 'state'?"));
}

TEST_CASE("inference warns where a column or a header may not be what was meant") {
  for (const auto& [table, warning] :
       Cases{{"mass\n#DIV/0!\n1\n2.5\n",
              "'mass' is not taken as numbers or dates, since it also has '#DIV/0!'"},
             {"day\n2024-04-02\nsoon\n2024-04-03\n", "it also has 'soon'"},
             {"day\n4/2/24\n3/25/24\n", "'4/2/24' has no century"},
             {"Who,,,What,\nname,age,city,kind,size\nana,3,Rome,x,1\n", "leaves columns unnamed"},
             {",room,zip\n0,12,02134\n1,lobby,02135\n2,attic,02135\n", ""}}) {
    std::string warnings;
    MemorySource source(bytes_of(table));
    infer(source, {}, [&](const std::string& line) { warnings += line; });
    CHECK_THAT(warnings, Contains(warning));
    CHECK(warnings.empty() == std::string(warning).empty());
  }
}
