#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "files/output.hpp"
#include "session.hpp"

namespace latcrypt::cli {

/// Turns one input into one output.
using Transform = std::function<void(Source&, Sink&)>;

/// Stages split a Transform in two, for work that is faster on several inputs at once.
struct Stages {
  std::size_t width = 1;  ///< So many inputs are begun before any is finished.
  std::function<void(Source&)> begin;
  /// This is called once for each input that was begun without an error, in their order.
  std::function<void(Sink&)> finish;
};

/// A Worker transforms inputs on one thread. Under --in-place it may return false, and the input then stays.
using Worker = std::function<bool(Source&, Sink&)>;

/// How --output-dir names an output after its input.
struct Naming {
  std::string_view remove{};  ///< The output drops this suffix, if the input has it.
  std::string_view append{};
  bool opens_folders = false;  ///< A folder among many inputs stands for all that is in it.
  /// Standard input, which gives its output no name, may be the only input. It is left to divert().
  bool takes_standard_input = false;
  /// A folder stands for the ciphertexts below it, and each output keeps its input's path from there.
  bool goes_down = false;
};

inline constexpr std::string_view kCiphertextSuffix = ".lc";
inline constexpr Operands kInputFiles{"[FILE...]", Operands::kMany};
inline constexpr Flag kInPlace{"--in-place", "", "Replace each input, whole or not at all"};
inline constexpr Flag kSkipDenied{"--skip-denied", "",
                                  "Count the files that are for others, and do not fail on them"};

/// The inputs and outputs of a verb that takes -o or --output-dir, and perhaps --in-place.
class Batch {
 public:
  /// Refuses names that collide, and touches nothing yet.
  Batch(Session& session, const Naming& naming);

  [[nodiscard]] std::size_t size() const { return jobs_.size(); }
  /// Gives the paths of some inputs and their outputs to `step`. Its failures count as in run(), which then
  /// leaves those inputs out.
  void divert(const std::function<bool(const std::string& input)>& picks,
              const std::function<void(const std::string& input, const std::string& output)>& step);
  /// Refuses an output that such a step has touched. It may have put a link there, which leads anywhere.
  void expect_untouched(const std::string& output) const;
  /// With --output-dir or --in-place, these report a failure to the session and go on.
  void run(Content content, const Transform& transform);
  void run(Content content, const Stages& stages);
  /// Takes up to `most` inputs at once. Each thread has a context of its own, and a worker that `make_worker`
  /// makes for it.
  void run_in_parallel(Content content, const std::function<Worker(Context&)>& make_worker,
                       std::size_t most = SIZE_MAX);

 private:
  struct Job {
    std::string input;
    std::string output;
    bool diverted = false;
  };

  struct OpenJob;

  [[nodiscard]] bool takes_many() const;
  void list_many(const Naming& naming);
  void list_below(const std::string& folder);
  void refuse_collisions() const;
  void commit(const Job& job, OpenJob& opened) const;
  void work_on(const Job& job, Content content, const Worker& worker);
  void report_denied() const;
  void attempt(std::size_t job, const std::function<void()>& step);

  Session& session_;
  std::vector<Job> jobs_;
  /// This has what each output was before the first diverted step.
  std::map<std::string, std::string> destinations_;
  /// This guards the count below, and the session's exit code.
  std::mutex mutex_;
  std::size_t denied_ = 0;
};

/// Creates the folder and its parents, unless they exist.
void create_folder(const std::string& path);

}  // namespace latcrypt::cli
