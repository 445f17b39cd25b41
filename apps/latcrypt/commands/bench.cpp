#include "latcrypt/bench.hpp"

#include <optional>

#include "files/output.hpp"
#include "files/paths.hpp"
#include "terminal/console.hpp"
#include "terminal/text.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kQuick{"--quick", "", "Fewer cases and fewer runs"};
constexpr Flag kPaper{"--paper", "", "Repeat the papers' own experiments, beside their published times"};
constexpr Flag kOp{"--op", "OP", "Only this operation"};
constexpr Flag kCase{"--case", "CASE", "Only this case"};
constexpr Flag kRuns{"--runs", "N", "Time each operation so many times"};
constexpr Flag kMaxSeconds{"--max-seconds", "N", "Spend at most so long on one operation"};
constexpr Flag kCompare{"--compare", "", "Put the reports named as operands side by side"};
constexpr Flag kSvg{"--svg", "FILE", "Also draw the times, their spread and any published times"};
constexpr Flag kCsv{"--csv", "", "Print CSV"};

constexpr const char* kExamples = R"(
latcrypt bench ring --quick
latcrypt bench kpabe --op encrypt --case attributes=32 --threads 1 --json
latcrypt bench gpv --paper --quick --svg gpv.svg
latcrypt bench ring --op multiply --quick --json -o cpu.json
latcrypt bench ring --op multiply --quick --json -o plain.json --backend reference
latcrypt bench --compare plain.json cpu.json --svg chart.svg
)";

void compare(Session& session) {
  const Arguments& args = session.args();
  for (const Flag& flag : {kQuick, kPaper, kOp, kCase, kRuns, kMaxSeconds, kJson, kCsv})
    args.at_most_one({kCompare, flag});
  std::vector<Source*> reports;
  for (const std::string& path : args.operands()) reports.push_back(&session.open(path));
  const bench::Comparison comparison = bench::compare(reports);
  Output out(session, Content::plain);
  if (args.has(kSvg)) {
    Output chart(session, args.value(kSvg), Content::plain);
    chart.write(bytes_of(comparison.svg));
    chart.commit();
  }
  out.write(bytes_of(comparison.table));
  out.commit();
}

void run(Session& session) {
  const Arguments& args = session.args();
  if (args.has(kSvg) && args.has(kOutput) && args.value(kOutput) != kStandardStream)
    refuse_same_output(args.value(kSvg), args.value(kOutput));
  if (args.has(kCompare)) return compare(session);
  args.at_most_one({kJson, kCsv});
  bench::Options options{.suites = args.operands(),
                         .quick = args.has(kQuick),
                         .paper = args.has(kPaper),
                         .op = args.value_or(kOp, ""),
                         .case_name = args.value_or(kCase, ""),
                         .runs = static_cast<unsigned>(args.number(kRuns, 1, 1000000).value_or(0)),
                         .max_seconds = static_cast<double>(args.number(kMaxSeconds, 1, 86400).value_or(0))};
  Output out(session, Content::plain);
  // The chart is opened first, so that a bad path does not cost a whole run.
  std::optional<Output> chart;
  if (args.has(kSvg)) chart.emplace(session, args.value(kSvg), Content::plain);
  if (!args.has(kJson) && !args.has(kCsv)) {
    options.table_line = [&](std::string_view line) {
      console::clear_progress();
      out.write(bytes_of(line));
    };
  }
  const bench::Report report = bench::run(session.context(), options);
  console::clear_progress();
  if (!options.table_line) out.write(bytes_of(args.has(kJson) ? report.json : report.csv));
  out.commit();
  if (!report.checked)
    throw Error(Cause::system, "an operation gave a wrong result; do not use this build here");
  if (!chart) return;
  MemorySource json(bytes_of(report.json));
  chart->write(bytes_of(bench::compare({&json}).svg));
  chart->commit();
}

}  // namespace

Command bench_command() {
  return {.name = "bench",
          .summary = "Time the operations on this machine, and check their results",
          .details = "The suites are " + join(bench::suites()) + "; without a name, all run.",
          .operands = {"[SUITE... | --compare FILE...]", Operands::kMany},
          .operand_words = bench::suites(),
          .flags = {kQuick, kPaper, kOp, kCase, kRuns, kMaxSeconds, kJson, kCsv, kCompare, kSvg, kOutput},
          .examples = kExamples,
          .run = run};
}

}  // namespace latcrypt::cli
