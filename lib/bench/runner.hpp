#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "bench/floor.hpp"
#include "bench/result.hpp"
#include "core/engine.hpp"
#include "latcrypt/bench.hpp"

namespace latcrypt::bench {

/// A trial is the code of one operation. `prepare` is not timed, and runs before each `run`; `check` verifies
/// the last run's output.
struct Trial {
  std::function<void()> prepare{};
  std::function<void()> run;
  std::function<bool()> check;
  /// `run` hashes on the host while Runner::hashing() is true. A GPU is timed both with and without that.
  bool hashes = false;
};

/// A runner gives a suite its back end, applies the user's selection, and times the operations.
class Runner {
 public:
  using OnResult = std::function<void(const Result&)>;

  Runner(api::Engine& engine, const Options& options, OnResult on_result);

  [[nodiscard]] Backend& backend() const { return *counter_; }
  [[nodiscard]] bool on_gpu() const { return backend_->name() == "cuda"; }
  [[nodiscard]] bool hashing() const { return hashing_; }
  [[nodiscard]] bool quick() const { return options_.quick; }

  /// Tells whether any of these operations is selected for this case. Ask before an expensive set-up.
  /// A case that is `slow` is left out of --quick, unless it is asked for by name.
  [[nodiscard]] bool wants(std::initializer_list<std::string_view> ops, std::string_view case_name,
                           bool slow = false) const;

  /// Warms up a selected operation, times it, checks it and records the result.
  void measure(const Spec& spec, const Trial& trial);

  /// Records a selected operation that the suite has timed itself. The times are in seconds.
  void record(const Spec& spec, std::vector<double> times, bool checked, double floor_seconds = 0);

  /// Lists a selected operation as not run.
  void skip(const Spec& spec, const std::string& reason);
  /// Returns the time limit for measuring one operation.
  [[nodiscard]] double max_seconds() const;
  /// Returns the floor of this work.
  double estimate_seconds(const Work& work) { return floor_.seconds(work); }

  /// During `work`, only the operations of these rows are selected, and each result takes on its row's
  /// parameters, extra fields, published times and note.
  void restrict_to(std::vector<Spec> rows, const std::function<void()>& work);

  void start_suite(std::string_view scheme) { scheme_ = scheme; }

 private:
  [[nodiscard]] Result result_for(const Spec& spec) const;
  [[nodiscard]] std::vector<double> time_runs(const Trial& trial, double spent) const;
  [[nodiscard]] Spec with_unhashed_time(Spec spec, const Trial& trial, double spent);

  api::Engine& engine_;
  const Options& options_;
  OnResult on_result_;
  std::shared_ptr<Backend> backend_;
  std::unique_ptr<CountingBackend> counter_;
  Floor floor_;
  std::string scheme_;
  std::vector<Spec> rows_;
  bool hashing_ = true;
};

}  // namespace latcrypt::bench
