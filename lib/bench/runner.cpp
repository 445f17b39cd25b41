#include "bench/runner.hpp"

#include <algorithm>
#include <chrono>

namespace latcrypt::bench {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

double quantile(const std::vector<double>& sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  const double above = sorted[std::min(below + 1, sorted.size() - 1)];
  return sorted[below] + (place - static_cast<double>(below)) * (above - sorted[below]);
}

}  // namespace

Runner::Runner(api::Engine& engine, const Options& options, OnResult on_result)
    : engine_(engine), options_(options), on_result_(std::move(on_result)), backend_(engine.backend({})) {}

bool Runner::wants(std::initializer_list<std::string_view> ops, std::string_view case_name, bool slow) const {
  const bool has_case = options_.case_name.empty() ? !(slow && quick()) : options_.case_name == case_name;
  return has_case && (options_.op.empty() || std::ranges::find(ops, options_.op) != ops.end());
}

double Runner::time_once(const Trial& trial) const {
  if (trial.prepare) trial.prepare();
  backend_->finish();
  const auto start = Clock::now();
  trial.run();
  backend_->finish();
  return seconds_since(start);
}

// Runs go on for a short while, and to a least number if the time allows. The warm-up is not among them.
std::vector<double> Runner::time_runs(const Trial& trial) const {
  constexpr std::size_t kMostRuns = 10000;
  const double enough_seconds = quick() ? 0.04 : 0.2;
  const std::size_t enough_runs = quick() ? 3 : 7;
  const double default_limit = options_.runs != 0 ? 3600 : 10 * enough_seconds;
  const double limit = options_.max_seconds > 0 ? options_.max_seconds : default_limit;

  const auto start = Clock::now();
  const double warm_up = time_once(trial);
  std::vector<double> times;
  const auto is_enough = [&] {
    if (options_.runs != 0) return times.size() == options_.runs;
    return times.size() == kMostRuns ||
           (times.size() >= enough_runs && seconds_since(start) >= warm_up + enough_seconds);
  };
  do {
    times.push_back(time_once(trial));
  } while (!is_enough() && seconds_since(start) + times.back() <= limit);
  return times;
}

void Runner::measure(const Spec& spec, const Trial& trial) {
  if (!wants({spec.op}, spec.case_name)) return;
  engine_.progress({scheme_ + " " + spec.op + " " + spec.case_name});
  std::vector<double> times = time_runs(trial);
  for (double& time : times) time *= 1000 / static_cast<double>(spec.items);
  std::ranges::sort(times);
  const double median = quantile(times, 0.5);
  on_result_({.scheme = scheme_,
              .spec = spec,
              .backend = std::string(backend_->name()),
              .threads = backend_->threads().size(),
              .runs = times.size(),
              .median_ms = median,
              .min_ms = times.front(),
              .spread = (quantile(times, 0.75) - quantile(times, 0.25)) / median,
              .checked = trial.check()});
}

}  // namespace latcrypt::bench
