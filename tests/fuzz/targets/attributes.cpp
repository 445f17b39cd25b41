// Schemas, policies, and tables of records.

#include "core/policy.hpp"
#include "fuzz/targets/target.hpp"
#include "policy/cover.hpp"
#include "policy/inference.hpp"
#include "policy/record.hpp"

namespace latcrypt::fuzz {
namespace {

constexpr std::string_view kEveryType = R"({"attributes": [
  {"name": "urgent", "type": "bool", "default": false},
  {"name": "weather", "type": "enum", "values": ["drizzle", "fog", "rain", "snow", "sun", "Zürich"], "capacity": 8},
  {"name": "tags", "type": "set", "values": ["hr", "legal", "r&d", "or"], "capacity": 5, "default": ["hr"]},
  {"name": "precipitation", "type": "number", "min": 0, "max": 400, "step": 0.1},
  {"name": "temp_max", "type": "number", "min": -50, "max": 60, "step": 10, "round": "down"},
  {"name": "wind", "type": "number", "min": 0, "max": 25, "step": 0.1},
  {"name": "serial no", "type": "number", "min": 0, "max": 18446744073709551615, "default": 0},
  {"name": "date", "type": "date", "min": "2012-01-01", "max": "2022-12-31"},
  {"name": "until", "type": "date", "min": "2020-01-01", "max": "2029-12-01", "step": "month", "round": "down",
   "default": "2020-01-01"}]})";

const Schema& every_type() {
  static const Schema schema = Schema::parse(kEveryType);
  return schema;
}

/// This extends every_type() by the types that only kpabe-compact takes.
const Schema& with_texts() {
  static const Schema schema = api::appended(
      every_type(), Schema::parse(std::string(kEveryType.substr(0, kEveryType.size() - 2)) + R"(,
  {"name": "project", "type": "text", "default": ""}, {"name": "labels", "type": "tags", "default": ["q3"]},
  {"name": "late", "type": "bool", "default": true}]})"));
  return schema;
}

const Schema& logs() {
  static const Schema schema = Schema::parse(R"({"attributes": [
  {"name": "seen", "type": "date", "min": "2024-01-01", "max": "2029-12-31", "step": "minute", "round": "down"},
  {"name": "due", "type": "date", "min": "2024-01-01", "max": "2029-12-31", "order": "dmy", "optional": true},
  {"name": "severity", "type": "enum", "values": ["info", "warn", "error"], "ordered": true, "optional": true},
  {"name": "geo", "type": "bool", "restricted": true, "default": false}, {"name": "labels", "type": "tags"}]})");
  return schema;
}

/// The seeds for logs() all name its time.
bool is_about_logs(std::string_view input) { return input.find("seen") != std::string_view::npos; }

Inputs schema_seeds() {
  return {with_texts().json(),
          logs().pretty_json(),
          std::string(kEveryType),
          every_type().json(),
          test_file("data/weather/schema.json"),
          test_file("data/airports/schema.json"),
          R"({"attributes":[{"name":"a","type":"bool","required":true}]})"};
}

void run_schema(std::string_view input) {
  succeeds([&] { policy::Schema::from_canonical(input); });
  const Schema schema = Schema::parse(input);
  const policy::Schema& parsed = schema.state().schema;
  ensure(succeeds([&] {
           const policy::Schema stored = policy::Schema::from_canonical(schema.json());
           ensure(stored.layout() == parsed.layout(), "a stored schema keeps its layout");
           parsed.check_extension(stored);
         }),
         "a stored schema is read back");
  succeeds([&] { every_type().state().schema.check_extension(parsed); });
  succeeds([&] { api::appended(every_type(), schema); });
  ensure(parsed.carriable().size() == parsed.wires(), "every wire has a mask");
  api::describe_schema(schema);
  api::describe_record(schema, policy::Record{{1, 15}, {{0, "a"}, {input.size() % 16, "b"}}});
  for (const std::size_t value : {std::size_t{0}, input.size() % policy::kRadix})
    succeeds([&] { api::describe_record(schema, Bytes(parsed.wires(), static_cast<std::uint8_t>(value))); });
}

Inputs policy_seeds() {
  Inputs seeds{
      "project in (a, \"B c\") and not late or 2 of (labels has x, labels has y, urgent, project = a)",
      "seen >= 2024-04-02T10:15+02:00 and not severity >= warn or due is missing or due < 01/02/25",
      "not urgent and tags has \"r&d\" or \"serial no\" between 7 and 1e3",
      "2 of (urgent = true, until <= 2025-06-01, weather != Zürich, not (tags has hr))",
      "\xEF\xBB\xBFwind in (1, 2.5)\r\nAND tags has \"or\"\r\n"};
  const std::string& table = test_file("data/weather/policies.tsv");
  for (std::size_t at = table.find('\n') + 1; at < table.size(); at = table.find('\n', at) + 1) {
    seeds.push_back(table.substr(at, table.find('\t', at) - at));
  }
  return seeds;
}

void run_text_policy(std::string_view input) {
  const policy::Schema& schema = with_texts().state().schema;
  policy::Record record;
  const Inputs given{"weather=fog", "precipitation=0", "temp_max=0",
                     "wind=0",      "date=2012-01-01", "labels=" + std::string(input)};
  succeeds([&] { record = policy::read_record(schema, given); });
  ensure(succeeds([&] { policy::check_texts(record.texts); }), "a record's texts are read back");
  const policy::Policy compiled = policy::Policy::compile(schema, input);
  succeeds([&] {
    const policy::Policy again = policy::Policy::compile(schema, compiled.understood);
    ensure(again.branches == compiled.branches && again.admits(record) == compiled.admits(record),
           "a policy on texts means what it is shown as");
  });
}

void run_log_policy(std::string_view input) {
  const policy::Schema& schema = logs().state().schema;
  const policy::Policy issued = policy::Policy::compile(schema, input).restricted(schema, {});
  ensure(!issued.admits(policy::read_record(schema, Inputs{"seen=2024-04-02", "geo"})),
         "a restricted record needs a grant");
  succeeds([&] {
    ensure(policy::Policy::compile(schema, issued.understood).branches == issued.branches,
           "a restricted policy means what it is shown as");
  });
}

void run_policy(std::string_view input) {
  if (is_about_logs(input)) return run_log_policy(input);
  if (input.find("project") != std::string_view::npos || input.find("labels") != std::string_view::npos)
    return run_text_policy(input);
  const policy::Schema& schema = every_type().state().schema;
  succeeds([&] { policy::Diagram::decode(bytes_of(input), schema.wires()); });
  succeeds([&] { policy::encode_attributes(schema, Inputs{std::string(input)}); });

  const policy::Policy compiled = policy::Policy::compile(schema, input);
  const Bytes stored = compiled.diagram.encode();
  ensure(succeeds([&] { policy::Diagram::decode(stored, schema.wires()); }), "a stored diagram is read back");
  // Written out in full, a long text may pass the limit on nesting.
  const bool read_back = succeeds([&] {
    ensure(policy::Policy::compile(schema, compiled.understood).diagram.encode() == stored,
           "a policy means what it is shown as");
  });
  ensure(read_back || input.size() > 2000, "a policy as it is shown is read back");
  if (compiled.diagram.nodes.size() > 16) return;
  for (const policy::Clause& clause :
       policy::cover(schema, compiled.diagram).value_or(std::vector<policy::Clause>()))
    policy::describe(schema, clause);
}

Inputs table_seeds() {
  const std::string& weather = test_file("data/weather/seattle-weather.csv");
  const std::string days = weather.substr(0, weather.find('\n', 200) + 1);
  return {
      days,
      (R"({"seen": "Tue Apr 02 10:15:00 2024", "severity": null, "labels": ["a", 1], "o": {"geo": [1.5e3]}})"
       "\r\n"
       R"({"seen": 1712052900123, "due": "1/2/24", "geo": true})"),
      "seen,due,severity,labels\n4/2/2024 10:15,NA,warn,a;b\n3/25/2024 9:00 pm,1/2/2024,,\n",
      "\xEF\xBB\xBF" + test::replaced(days, "\n", "\r\n"),
      test::replaced(days, ",", "\t"),
      test::replaced(days, ",", ";"),
      test::replaced(days, ",", "|"),
      ("Urgent,weather,tags,precipitation,temp_max,wind,serial no,date,until,note\n"
       "true,Zürich,hr;legal,1e1,-3,\"2.50\",12,2013-02-28,2021-03-04T10:00:00,\"a \"\"b\"\"\nc\"\n"
       ",fog,,0,0,0,,2020/01/31,,\n")};
}

void run_table(std::string_view input) {
  static const Policy on_weather = Policy::parse(every_type(), "urgent or wind > 3 or tags has legal");
  static const Policy on_logs = Policy::parse(logs(), "severity is missing or labels has a");
  const Policy& policy = is_about_logs(input) ? on_logs : on_weather;
  succeeds([&] {
    MemorySource source(bytes_of(input));
    policy::infer(source, {}, [](const std::string&) {});
  });
  Trickle table(input);
  const std::string trickled = test::written_by([&](Sink& out) { policy.filter(table, out); });
  std::string whole;
  succeeds([&] { whole = test::piped(input, [&](Source& in, Sink& out) { policy.filter(in, out); }); });
  ensure(whole == trickled, "a table reads the same however it arrives");
}

}  // namespace

Target schema_target() { return {"schema", schema_seeds, run_schema}; }
Target policy_target() { return {"policy", policy_seeds, run_policy}; }
Target table_target() { return {"table", table_seeds, run_table}; }

}  // namespace latcrypt::fuzz
