#include "files/output.hpp"
#include "latcrypt/inspect.hpp"
#include "latcrypt/kpabe.hpp"
#include "options/attribute_flags.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kRecords{"--records", "FILE",
                        "Print the header and the admitted rows of this CSV or JSON Lines"};
constexpr Flag kQuotedRecordLines{"--quoted-lines", "",
                                  "With --records: accept a quoted cell whose lines each read as a row"};

constexpr const char* kDetails = R"(
A policy joins tests with or, and, not, parentheses and K of (p, q, ...). The tests are:
  urgent    tags has hr    wind > 8    weather != sun    weather in (rain, snow)
  date between 2013-06-21 and 2013-09-22    mass is missing    mass is not missing
A name or value that has spaces, or is spelled like a keyword, goes in double quotes.
)";

constexpr const char* kExamples = R"(
latcrypt setup kpabe --attributes hr,legal,urgent -o trial
latcrypt policy -p trial.pub 'legal or hr and urgent'
latcrypt policy -p trial.pub 'legal or hr and urgent' -A hr -A urgent
printf 'memo,hr,legal,urgent\nlease,false,true,false\nparty,true,false,false\n' > memos.csv
latcrypt policy -p trial.pub 'legal or hr and urgent' --records memos.csv
latcrypt policy -p trial.pub 'legal or hr and urgent' -o trial.plan
)";

Policy policy_of(Session& session, const Schema& schema) {
  const Arguments& args = session.args();
  const bool has_flag = args.has(kPolicy) || args.has(kPolicyFile);
  if (has_flag == !args.operands().empty())
    args.misused("give one policy: as an argument, or by --policy-file");
  return has_flag ? read_policy(session, schema) : warned_of(Policy::parse(schema, args.operands().front()));
}

void test_attributes(const Session& session, const Policy& policy) {
  if (!policy.holds(session.args().values(kAttribute))) {
    throw Error(Cause::denied, "the policy does not hold for these attributes");
  }
  console::status("the policy holds for these attributes");
}

void filter_records(Session& session, const Policy& policy) {
  session.insist_on_warnings();
  FileSource& table = session.open(kRecords);
  Output out(session, Content::plain);
  const TableSettings settings = TableSettings().quoted_lines(session.args().has(kQuotedRecordLines));
  const std::uint64_t rows = policy.filter(session.context(), settings, table, out);
  out.commit();
  console::status("rows admitted: " + std::to_string(rows));
}

void write_plan(Session& session, const PublicKey& key, const Policy& policy) {
  Output out(session, Content::encoded);
  kpabe::plan(session.context(), key, policy.granting(session.args().values(kGrant)))
      .save(out, {.armor = session.args().has(kArmor)});
  out.commit();
}

void run(Session& session) {
  const Arguments& args = session.args();
  args.at_most_one({kAttribute, kRecords, kJson, kArmor});
  args.at_most_one({kAttribute, kJson, kOutput});
  if (args.has(kQuotedRecordLines) && !args.has(kRecords)) args.misused("--quoted-lines goes with --records");
  const bool writes_plan = !args.has(kRecords) && (args.has(kOutput) || args.has(kArmor));
  if (args.has(kGrant) && !writes_plan) args.misused("--grant goes with a plan, which -o or -a writes");
  const PublicKey key = session.public_key();
  const Policy policy = policy_of(session, key.schema());
  if (args.has(kAttribute)) return test_attributes(session, policy);
  if (args.has(kRecords)) return filter_records(session, policy);
  if (writes_plan) return write_plan(session, key, policy);
  const Report report = explain(key, policy);
  print(args.has(kJson) ? report.json : report.text);
}

}  // namespace

Command policy_command() {
  return {.name = "policy",
          .summary = "Explain a policy, try it on attributes or a table, or save its plan",
          .details = kDetails,
          .operands = {"TEXT", 1},
          .flags = {kPublicKey, kPolicy.with_help("The policy, in place of the argument"), kPolicyFile,
                    kJson.with_help("Explain it in JSON"),
                    kAttribute.with_help("Exit 0 if it holds for these attributes, else 3. Repeats"),
                    kRecords, kQuotedRecordLines,
                    kGrant.with_help("For a plan: also admit what this restricted attribute marks"),
                    kOutput.with_help("Write the plan for 'eval --plan'; with --records, the rows"),
                    kArmor.with_help("Write the plan as ASCII armor")},
          .examples = kExamples,
          .run = run};
}

}  // namespace latcrypt::cli
