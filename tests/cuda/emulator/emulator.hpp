#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <optional>

// The emulator is a CUDA card for tests, with the limits of the oldest real ones and little memory. It runs
// no work until the host waits, so a missing wait shows; it fills fresh memory with rubbish; and it fails, as
// a real card does after a fault, if memory is overrun or is freed unwiped.
namespace latcrypt::emulator {

inline constexpr unsigned kMostThreads = 1024;
inline constexpr std::size_t kMostSharedBytes = std::size_t{64} << 10U;

/// Tests may change these between operations.
struct Settings {
  cudaError_t driver = cudaSuccess;     ///< Counting the cards returns this.
  int driver_version = CUDART_VERSION;  ///< It is 0 if there is no driver.
  int cards = 2;
  int capability = 75;
  int multiprocessors = 8;
  bool cooperative = true;
  std::size_t memory = std::size_t{256} << 20U;

  /// Launches are checked and counted, but do nothing. So a job of any size is quick, and its results are
  /// wrong.
  bool dry_run = false;
  /// Blocks, warps and threads run from the last to the first.
  bool backwards = false;
  /// Every thread runs past its barrier of this number, counted from 0 in each launch.
  std::optional<unsigned> ignored_barrier;
  /// The call of this number, as Counts::calls counts them, fails.
  std::optional<std::size_t> failing_call;
};

struct Counts {
  std::size_t calls = 0;
  std::size_t launches = 0;
  std::size_t threads = 0;  ///< This is the sum over all launches.
  std::size_t cleared_bytes = 0;
  std::size_t waits = 0;
  std::size_t allocations = 0;
  std::size_t faults = 0;
};

Settings& settings();
Counts& counts();

/// Returns the card that the calling thread has selected, if any.
std::optional<int> selected_card();

/// Counts the bytes that are not zero, in all the cards' and all pinned memory.
std::size_t unwiped_bytes();

/// Runs a kernel to its end. Returns false if it broke a rule.
[[nodiscard]] bool execute(const Launch& launch);

}  // namespace latcrypt::emulator
