#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <tuple>

#include "bench/comparison.hpp"
#include "core/reading.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::bench {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMaxReportBytes = std::size_t{16} << 20U;
constexpr std::size_t kMaxText = 120;
constexpr int kMaxDepth = 16;

/// Reports come from other machines, and their text goes to a terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return c < ' ' || c > '~'; }, '?');
  return text.substr(0, kMaxText);
}

std::string text_of(const Json& object, const char* name) {
  return printable(object.at(name).get<std::string>());
}

Json parse_report(Source& report) {
  const std::string text = api::read_text(report, kMaxReportBytes);
  const auto refuse = [&](const std::string& cause) {
    throw Error(Cause::request, report.name() + ": " + cause);
  };
  if (text.size() > kMaxReportBytes) refuse("a report is at most 16 MiB");
  Json json = Json::parse(text, [&](int depth, Json::parse_event_t, const Json&) {
    if (depth > kMaxDepth) refuse("it is nested too deeply to be a report");
    return true;
  });
  if (json.at("format") != 1) refuse("its format needs a newer release");
  if (json.at("results").empty()) refuse("it has no results");
  return json;
}

std::string label_of(const std::string& name, const Json& report) {
  const Json& machine = report.at("machine");
  const Json& first = report.at("results").at(0);
  std::string label = printable(name) + ": " + text_of(first, "backend");
  if (machine.contains("gpu")) return label + ", " + text_of(machine, "gpu");
  if (machine.contains("cpu")) label += ", " + text_of(machine, "cpu");
  if (machine.contains("instruction_set")) label += ", " + text_of(machine, "instruction_set");
  const auto threads = first.at("threads").get<unsigned>();
  return label + ", " + std::to_string(threads) + (threads == 1 ? " thread" : " threads");
}

}  // namespace

JoinedReports join(const std::vector<Source*>& reports) {
  JoinedReports joined;
  std::map<std::tuple<std::string, std::string, std::string>, std::size_t> row_indices;
  for (std::size_t i = 0; i < reports.size(); ++i) {
    try {
      const Json report = parse_report(*reports[i]);
      joined.labels.push_back(label_of(reports[i]->name(), report));
      for (const Json& result : report.at("results")) {
        JoinedReports::Row row{text_of(result, "scheme"), text_of(result, "op"), text_of(result, "case"), {}};
        const auto ms = result.at("median_ms").get<double>();
        // A time whose output was wrong measures nothing.
        if (!result.at("checked").get<bool>() || !(ms > 1e-12 && ms < 1e12)) continue;
        const auto [entry, is_new] =
            row_indices.try_emplace({row.scheme, row.op, row.case_name}, joined.rows.size());
        if (is_new) joined.rows.emplace_back(std::move(row)).median_ms.resize(reports.size());
        joined.rows[entry->second].median_ms[i] = ms;
      }
    } catch (const Json::exception& error) {
      throw Error(Cause::request, reports[i]->name() + ": not a report of 'latcrypt bench --json': " +
                                      printable(error.what()));
    }
  }
  if (joined.rows.empty()) throw Error(Cause::request, "the reports hold no checked result");
  return joined;
}

}  // namespace latcrypt::bench
