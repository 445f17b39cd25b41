#include "bench/runner.hpp"

#include <algorithm>

#include "bench/format.hpp"
#include "bench/stopwatch.hpp"

namespace latcrypt::bench {
namespace {

double quantile(const std::vector<double>& sorted, double fraction) {
  const double position = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const double above = sorted[std::min(below + 1, sorted.size() - 1)];
  return sorted[below] + (position - static_cast<double>(below)) * (above - sorted[below]);
}

Spec with_row(Spec spec, const Spec& row) {
  for (const file::Value& field : row.params.fields()) spec.params.set(field.name(), field);
  for (const file::Value& field : row.extra.fields()) spec.extra.set(field.name(), field);
  spec.published = row.published;
  spec.note += row.note;
  return spec;
}

}  // namespace

Runner::Runner(api::Engine& engine, const Options& options, OnResult on_result)
    : engine_(engine),
      options_(options),
      on_result_(std::move(on_result)),
      backend_(engine.backend({})),
      counter_(std::make_unique<CountingBackend>(*backend_)),
      floor_(*backend_) {}

bool Runner::wants(std::initializer_list<std::string_view> ops, std::string_view case_name, bool slow) const {
  const bool has_case = options_.case_name.empty() ? !(slow && quick()) : options_.case_name == case_name;
  return has_case && std::ranges::any_of(ops, [&](std::string_view op) {
           return (options_.op.empty() || options_.op == op) &&
                  (rows_.empty() || std::ranges::find(rows_, op, &Spec::op) != rows_.end());
         });
}

void Runner::restrict_to(std::vector<Spec> rows, const std::function<void()>& work) {
  rows_ = std::move(rows);
  work();
  rows_.clear();
}

double Runner::max_seconds() const {
  if (options_.max_seconds > 0) return options_.max_seconds;
  if (options_.runs != 0) return 3600;
  return quick() ? 0.4 : options_.paper ? 10 : 2;
}

// Runs continue until both their number and their duration reach a minimum, or until the time limit.
std::vector<double> Runner::time_runs(const Trial& trial, double warm_up_seconds) const {
  constexpr std::size_t kMaxRuns = 10000;
  const double enough_seconds = quick() ? 0.03 : 0.15;
  const std::size_t enough_runs = quick() ? 3 : 7;
  const Stopwatch watch;
  std::vector<double> times;
  const auto is_enough = [&] {
    if (options_.runs != 0) return times.size() == options_.runs;
    return times.size() == kMaxRuns || (times.size() >= enough_runs && watch.seconds() >= enough_seconds);
  };
  do {
    if (trial.prepare) trial.prepare();
    times.push_back(timed(*backend_, trial.run));
  } while (!is_enough() && warm_up_seconds + watch.seconds() + times.back() <= max_seconds());
  return times;
}

Spec Runner::with_unhashed_time(Spec spec, const Trial& trial, double warm_up_seconds) {
  hashing_ = false;
  std::vector<double> times = time_runs(trial, warm_up_seconds);
  hashing_ = true;
  std::ranges::sort(times);
  const double ms = 1000 * quantile(times, 0.5) / static_cast<double>(spec.items);
  spec.extra.set("unhashed_ms", file::Value::real(ms));
  spec.note += (spec.note.empty() ? "" : "; ") + duration(ms) + " without hashing";
  return spec;
}

Result Runner::result_for(const Spec& spec) const {
  const auto row = std::ranges::find(rows_, spec.op, &Spec::op);
  return {.scheme = scheme_,
          .spec = row == rows_.end() ? spec : with_row(spec, *row),
          .backend = std::string(backend_->name()),
          .threads = backend_->threads().size()};
}

void Runner::measure(const Spec& spec, const Trial& trial) {
  if (!wants({spec.op}, spec.case_name)) return;
  engine_.progress({scheme_ + " " + spec.op + " " + spec.case_name});

  // The warm-up is the run whose work is counted.
  if (trial.prepare) trial.prepare();
  counter_->start();
  const double warm_up = timed(*backend_, trial.run);
  const Work work = counter_->stop();
  const Spec described = trial.hashes && on_gpu() ? with_unhashed_time(spec, trial, warm_up) : spec;
  std::vector<double> times = time_runs(trial, warm_up);
  const bool checked = trial.check();
  // An operation that never used this back end spends its time elsewhere, and a floor would say nothing.
  const bool used =
      std::ranges::any_of(work, [](const auto& entry) { return entry.first.second != nullptr; });
  record(described, std::move(times), checked, used ? floor_.seconds(work) : 0);
}

void Runner::record(const Spec& spec, std::vector<double> times, bool checked, double floor_seconds) {
  if (!wants({spec.op}, spec.case_name)) return;
  std::ranges::sort(times);
  const double to_ms = 1000 / static_cast<double>(spec.items);
  const double median = quantile(times, 0.5);
  Result result = result_for(spec);
  result.runs = times.size();
  result.median_ms = median * to_ms;
  result.min_ms = times.front() * to_ms;
  result.spread = (quantile(times, 0.75) - quantile(times, 0.25)) / median;
  result.checked = checked;
  result.floor_ms = floor_seconds * to_ms;
  on_result_(result);
}

void Runner::skip(const Spec& spec, const std::string& reason) {
  if (!wants({spec.op}, spec.case_name)) return;
  Result result = result_for(spec);
  result.skipped = reason;
  on_result_(result);
}

}  // namespace latcrypt::bench
