#include "latcrypt/bench.hpp"

#include <algorithm>
#include <span>

#include "bench/machine.hpp"
#include "bench/paper/suites.hpp"
#include "bench/report.hpp"
#include "bench/suites.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::bench {
namespace {

struct Suite {
  std::string_view name;
  void (*run)(Runner&);
};

// clang-format off
constexpr Suite kSuites[] = {
    {"ring", ring_suite},
    {"kpabe", kpabe_suite},
    {"kpabe-compact", compact_suite},
    {"cpabe", cpabe_suite},
    {"ibe", ibe_suite},
    {"gpv", gpv_suite},
    {"pre-bv", pre_bv_suite},
    {"pre-gsw", pre_gsw_suite},
    {"ipfe", ipfe_suite},
    {"pubsub", pubsub_suite},
};

constexpr Suite kPaperSuites[] = {
    {"ring", paper::ring_suite},
    {"kpabe", paper::kpabe_suite},
    {"gpv", paper::gpv_suite},
    {"ibe", paper::ibe_suite},
    {"cpabe", paper::cpabe_suite},
    {"pre-bv", paper::pre_bv_suite},
    {"pre-gsw", paper::pre_gsw_suite},
    {"ipfe", paper::ipfe_suite},
};
// clang-format on

std::vector<std::string> names_of(std::span<const Suite> table) {
  std::vector<std::string> names;
  for (const Suite& suite : table) names.emplace_back(suite.name);
  return names;
}

void check_names(const std::vector<std::string>& names, const std::vector<std::string>& known) {
  for (const std::string& name : names) {
    if (std::ranges::find(known, name) != known.end()) continue;
    std::string message = "there is no suite '" + name + "'; choose from";
    for (const std::string& other : known) message += " " + other;
    throw Error(Cause::request, message);
  }
}

}  // namespace

std::vector<std::string> suites() { return names_of(kSuites); }

Report run(Context& context, const Options& options) {
  const auto table = options.paper ? std::span<const Suite>(kPaperSuites) : std::span<const Suite>(kSuites);
  check_names(options.suites, names_of(table));
  Report report;
  const auto show = [&](const std::string& line) {
    report.table += line;
    if (options.table_line) options.table_line(line);
  };

  file::Value machine;
  std::vector<Result> results;
  Runner runner(context.engine(), options, [&](const Result& result) {
    if (results.empty()) show(table_heading(machine, result));
    show(table_row(result));
    results.push_back(result);
  });
  machine = describe_machine(runner.backend());
  for (const Suite& suite : table) {
    if (!options.suites.empty() && std::ranges::count(options.suites, suite.name) == 0) continue;
    runner.start_suite(suite.name);
    suite.run(runner);
  }
  if (results.empty()) {
    throw Error(Cause::request, "no benchmark has that operation and case; a run without them lists all");
  }

  report.json = to_json(machine, results);
  report.csv = to_csv(results);
  report.checked = std::ranges::all_of(
      results, [](const Result& result) { return result.checked || !result.skipped.empty(); });
  return report;
}

}  // namespace latcrypt::bench
