#include "latcrypt/bench.hpp"

#include <algorithm>

#include "bench/machine.hpp"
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
    {"cpabe", cpabe_suite},
    {"ibe", ibe_suite},
    {"gpv", gpv_suite},
    {"pre-bv", pre_bv_suite},
    {"pre-gsw", pre_gsw_suite},
    {"ipfe", ipfe_suite},
};
// clang-format on

void check_names(const std::vector<std::string>& names) {
  const std::vector<std::string> known = suites();
  for (const std::string& name : names) {
    if (std::ranges::find(known, name) != known.end()) continue;
    std::string message = "there is no suite '" + name + "'; choose from";
    for (const std::string& other : known) message += " " + other;
    throw Error(Cause::request, message);
  }
}

}  // namespace

std::vector<std::string> suites() {
  std::vector<std::string> names;
  for (const Suite& suite : kSuites) names.emplace_back(suite.name);
  return names;
}

Report run(Context& context, const Options& options) {
  check_names(options.suites);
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
  for (const Suite& suite : kSuites) {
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
