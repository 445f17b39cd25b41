#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "output.hpp"
#include "session.hpp"

namespace latcrypt::cli {

/// Turns one input into one output.
using Transform = std::function<void(Source&, Sink&)>;

/// How --output-dir names an output after its input.
struct Naming {
  std::string_view remove{};  ///< A suffix, if the input has it.
  std::string_view append{};
};

inline constexpr std::string_view kCiphertextSuffix = ".lc";
inline constexpr Operands kInputFiles{"[FILE...]", Operands::kMany};

/// The inputs and outputs of a verb that takes -o or --output-dir.
class Batch {
 public:
  /// Refuses names that collide, and touches nothing yet.
  Batch(Session& session, const Naming& naming);

  [[nodiscard]] std::size_t size() const { return jobs_.size(); }
  /// With --output-dir, it reports a failure to the session and goes on.
  void run(Content content, const Transform& transform);

 private:
  struct Job {
    std::string input;
    std::string output;
  };

  void refuse_collisions() const;
  void run_job(const Job& job, Content content, const Transform& transform);

  Session& session_;
  std::vector<Job> jobs_;
};

}  // namespace latcrypt::cli
