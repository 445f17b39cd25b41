#include <sstream>
#include <string>
#include <vector>

#include "files/output.hpp"
#include "latcrypt/inference.hpp"
#include "options/attribute_flags.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kFromTable{"--from", "FILE", "Infer the schema from this CSV or JSON Lines table"};
constexpr Flag kColumns{"--columns", "A,B", "The columns to make attributes (default: all). Repeats", true};
constexpr Flag kTextColumns{"--text", "A,B", "Make these columns text or tags, for kpabe-compact. Repeats",
                            true};
constexpr Flag kDateOrder{"--order", "dmy|mdy", "How to read 01/02/2012, where no row tells"};

constexpr const char* kDetails = R"(
With --from it also says what the table will cost: each distinct record needs an envelope.
That report goes to standard output if the schema goes to a file, and else to standard error.
Ranges and lists get room to grow. Read the schema before setup, which fixes most of it for good.
)";

constexpr const char* kExamples = R"(
printf 'memo,dept,level\nlease,legal,2\nparty,hr,1\n' > memos.csv
latcrypt schema --from memos.csv --columns dept,level -o memos.json
latcrypt setup kpabe --schema memos.json -o memos
latcrypt schema -p memos.pub
)";

std::vector<std::string> column_names(const Arguments& args, const Flag& flag) {
  std::vector<std::string> names;
  for (const std::string& list : args.values(flag)) {
    for (std::string& name : split_column_names(list)) names.push_back(std::move(name));
  }
  return names;
}

void write_schema(Output& out, const Schema& schema) {
  out.write(bytes_of(schema.pretty_json()));
  out.commit();
}

void infer_from_table(Session& session) {
  const Arguments& args = session.args();
  const bool to_file = args.value_or(kOutput, kStandardStream) != kStandardStream;
  if (args.has(kJson) && !to_file) args.misused("--json prints the report, so give -o for the schema");
  InferenceSettings settings;
  settings.columns(column_names(args, kColumns)).text_columns(column_names(args, kTextColumns));
  if (args.has(kDateOrder)) settings.date_order(args.value(kDateOrder));

  session.insist_on_warnings();
  FileSource& table = session.open(kFromTable);
  Output out(session, Content::plain);
  const auto [schema, report] = infer_schema(session.context(), settings, table);
  write_schema(out, schema);
  if (!args.has(kColumns)) {
    console::warning(
        "every column has become an attribute, and anyone can read those in a sealed file; "
        "give --columns only the ones that policies will test");
  }
  if (to_file) return print(args.has(kJson) ? report.json : report.text);
  std::istringstream lines(report.text);
  for (std::string line; std::getline(lines, line);) console::notice(line);
}

void run(Session& session) {
  const Arguments& args = session.args();
  if (args.exactly_one({kFromTable, kPublicKey}) == kFromTable) return infer_from_table(session);
  for (const Flag& flag : {kColumns, kTextColumns, kDateOrder}) args.at_most_one({kPublicKey, flag});
  const Schema schema = session.public_key().schema();
  Output out(session, Content::plain);
  write_schema(out, schema);
}

}  // namespace

Command schema_command() {
  return {.name = "schema",
          .summary = "Infer a schema from a table, or print that of a public key",
          .details = kDetails,
          .flags = {kFromTable, kColumns, kTextColumns, kDateOrder,
                    kPublicKey.with_help("Print this public key's schema, as JSON that setup takes"), kOutput,
                    kJson.with_help("With --from and -o: print the report in JSON")},
          .examples = kExamples,
          .run = run};
}

}  // namespace latcrypt::cli
