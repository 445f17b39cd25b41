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
constexpr double kLeastMs = 1e-12;
constexpr double kMostMs = 1e12;
/// A quick run takes this many, which is the fewest that have a median between two others.
constexpr int kRunsForSpread = 3;

bool is_time(double ms) { return ms > kLeastMs && ms < kMostMs; }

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
  std::string label = (name.empty() ? "" : printable(name) + ": ") + text_of(first, "backend");
  if (machine.contains("gpu")) return label + ", " + text_of(machine, "gpu");
  if (machine.contains("cpu")) label += ", " + text_of(machine, "cpu");
  if (machine.contains("instruction_set")) label += ", " + text_of(machine, "instruction_set");
  const auto threads = first.at("threads").get<unsigned>();
  return label + ", " + std::to_string(threads) + (threads == 1 ? " thread" : " threads");
}

Timing timing_of(const Json& result, double median_ms) {
  const double min_ms = result.value("min_ms", median_ms);
  return {.median_ms = median_ms,
          .low_ms = is_time(min_ms) ? std::min(min_ms, median_ms) : median_ms,
          .high_ms = std::clamp(median_ms * (1 + result.value("spread", 0.0)), median_ms, kMostMs),
          .has_spread = result.contains("spread") && result.value("runs", 0.0) >= kRunsForSpread};
}

std::vector<Published> published_of(const Json& result) {
  std::vector<Published> times;
  for (const Json& time : result.value("published", Json::array())) {
    const auto ms = time.at("ms").get<double>();
    if (is_time(ms))
      times.push_back({text_of(time, "paper"), text_of(time, "table"), text_of(time, "hardware"), ms});
  }
  std::ranges::stable_sort(times, {}, &Published::ms);
  return times;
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
        JoinedReports::Row row{text_of(result, "scheme"), text_of(result, "op"), text_of(result, "case")};
        const auto ms = result.at("median_ms").get<double>();
        // A time whose output was wrong measures nothing.
        if (!result.at("checked").get<bool>() || !is_time(ms)) continue;
        const auto [entry, is_new] =
            row_indices.try_emplace({row.scheme, row.op, row.case_name}, joined.rows.size());
        if (is_new) joined.rows.emplace_back(std::move(row)).timings.resize(reports.size());
        JoinedReports::Row& shared = joined.rows[entry->second];
        shared.timings[i] = timing_of(result, ms);
        if (shared.published.empty()) shared.published = published_of(result);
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
