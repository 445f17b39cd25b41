#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "latcrypt/export.hpp"

namespace latcrypt {

namespace api {
class Engine;
}

/// The library's release, such as "1.2.0".
LATCRYPT_API std::string version();
/// Those of "cpu", "cuda" and "reference" that this build has. Asking touches no driver.
LATCRYPT_API std::vector<std::string> built_in_backends();

/// Every back end gives the same results. `automatic` takes the GPU for work that repays its start-up, if
/// there is one.
enum class BackendChoice { automatic, cpu, cuda, reference };

enum class LogLevel { detail, warning };

struct Progress {
  std::string_view stage;  ///< Such as "planning" or "encrypting".
  std::uint64_t done = 0;
  std::uint64_t total = 0;  ///< In the same unit as `done`; 0 if it is not known.
};

struct ContextOptions {
  BackendChoice backend = BackendChoice::automatic;
  unsigned threads = 0;  ///< 0 means one for each core.
  unsigned device = 0;   ///< Which GPU.
  /// Called often, on the calling thread. An exception from it abandons the operation.
  std::function<void(const Progress&)> progress{};
  /// Takes one line at a time, and never a secret.
  std::function<void(LogLevel, std::string_view)> log{};
};

/// Where the arithmetic runs. A back end opens with the first operation that needs it, which throws
/// Cause::unavailable if it cannot. A context serves one thread at a time.
class LATCRYPT_API Context {
 public:
  explicit Context(ContextOptions options = {});
  Context(Context&&) noexcept;
  Context& operator=(Context&&) noexcept;
  ~Context();

  /// Announces that each operation from now on is one of `count` alike, so that `automatic` weighs them
  /// together.
  void expect_batch(std::size_t count);

  /// For the library's own use.
  [[nodiscard]] api::Engine& engine() { return *engine_; }

 private:
  std::unique_ptr<api::Engine> engine_;
};

}  // namespace latcrypt
