// Runs a kernel with one fibre for each thread. A thread runs as far as its barriers allow before the next
// one starts, and so does a warp, and a block: the order that is hardest on a missing barrier.
#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "cuda/kernels/arithmetic.hpp"
#include "emulator/emulator.hpp"
#include "emulator/fibre.hpp"

namespace latcrypt::cuda {

// The excess shows whether a block writes past its share.
Quad shared_memory[(emulator::kMostSharedBytes + 1024) / sizeof(Quad)];

}  // namespace latcrypt::cuda

namespace latcrypt::emulator {
namespace {

constexpr unsigned kWarp = 32;
constexpr std::size_t kSharedGuardBytes = sizeof cuda::shared_memory - kMostSharedBytes;
constexpr std::uint8_t kSharedRubbish = 0xa5;

/// This says where a thread has stopped. `divergent` describes a group whose threads wait at different
/// barriers.
enum class Stop { running, warp, block, asleep, end, divergent };

struct Thread {
  std::unique_ptr<Fibre> fibre;
  Stop stop = Stop::running;
  unsigned barriers = 0;
};

Thread* current = nullptr;
/// Only an atomic addition wakes a block, so without a new one the blocks that sleep would do so for ever.
std::size_t atomic_additions = 0;
std::array<unsigned, kWarp> shuffled;
std::vector<std::unique_ptr<Fibre>> spare_fibres;

void wait_at(Stop stop) {
  if (settings().ignored_barrier == current->barriers++) return;
  current->stop = stop;
  Fibre::pause();
}

/// Advances each member of a group in the chosen order, and returns where they all stopped. A group sleeps if
/// any member does.
template <class Advance>
Stop advance_each(unsigned size, const Advance& advance) {
  Stop common = Stop::end;
  bool asleep = false;
  for (unsigned i = 0; i < size; ++i) {
    const Stop stop = advance(settings().backwards ? size - 1 - i : i);
    asleep = asleep || stop == Stop::asleep;
    common = i == 0 || stop == common ? stop : Stop::divergent;
  }
  return asleep ? Stop::asleep : common;
}

/// Advances the members again and again, while all their threads stop at `barrier`.
template <class Advance>
Stop run_group(std::span<Thread> threads, unsigned size, Stop barrier, const Advance& advance) {
  for (;;) {
    if (const Stop stop = advance_each(size, advance); stop != barrier) return stop;
    for (Thread& thread : threads) thread.stop = Stop::running;
  }
}

class Block {
 public:
  Block(const Launch& launch, unsigned number)
      : launch_(launch),
        index_(number % launch.grid.x, number / launch.grid.x % launch.grid.y,
               number / launch.grid.x / launch.grid.y),
        threads_(launch.block.x),
        shared_(launch.shared_bytes + kSharedGuardBytes, kSharedRubbish) {}

  /// Runs until a thread sleeps and the others can go no further, or to the end.
  Stop advance() {
    blockIdx = index_;
    std::memcpy(cuda::shared_memory, shared_.data(), shared_.size());
    const Stop stop = run_group(threads_, launch_.block.x / kWarp, Stop::block, [&](unsigned warp) {
      return run_group(std::span(threads_).subspan(std::size_t{warp} * kWarp, kWarp), kWarp, Stop::warp,
                       [&](unsigned lane) { return advance_thread(warp * kWarp + lane); });
    });
    std::memcpy(shared_.data(), cuda::shared_memory, shared_.size());
    const bool intact =
        std::count(shared_.end() - kSharedGuardBytes, shared_.end(), kSharedRubbish) == kSharedGuardBytes;
    return intact ? stop : Stop::divergent;
  }

 private:
  Stop advance_thread(unsigned number) {
    threadIdx = {number, 0, 0};
    current = &threads_[number];
    if (current->stop != Stop::running && current->stop != Stop::asleep) return current->stop;
    if (current->fibre) {
      current->fibre->resume();
    } else {
      if (spare_fibres.empty()) spare_fibres.push_back(std::make_unique<Fibre>());
      current->fibre = std::move(spare_fibres.back());
      spare_fibres.pop_back();
      current->fibre->start(launch_.thread);
    }
    if (!current->fibre->ended()) return current->stop;
    spare_fibres.push_back(std::move(current->fibre));
    return current->stop = Stop::end;
  }

  const Launch& launch_;
  dim3 index_;
  std::vector<Thread> threads_;
  std::vector<std::uint8_t> shared_;
};

}  // namespace

bool execute(const Launch& launch) {
  gridDim = launch.grid;
  const unsigned count = launch.grid.x * launch.grid.y * launch.grid.z;
  std::vector<std::optional<Block>> blocks(count);
  std::vector<Stop> stops(count, Stop::asleep);
  const auto advance = [&](unsigned number) {
    if (stops[number] != Stop::asleep) return stops[number];
    if (!blocks[number]) blocks[number].emplace(launch, number);
    const Stop stop = blocks[number]->advance();
    // Only a cooperative launch promises that the blocks which this one waits for are running.
    if (stop == Stop::asleep && launch.cooperative) return stop;
    blocks[number].reset();
    return stops[number] = stop == Stop::end ? stop : Stop::divergent;
  };
  for (;;) {
    const std::size_t additions = atomic_additions;
    const Stop stop = advance_each(count, advance);
    if (stop != Stop::asleep || atomic_additions == additions) return stop == Stop::end;
  }
}

}  // namespace latcrypt::emulator

namespace emulator = latcrypt::emulator;

void __syncwarp() { emulator::wait_at(emulator::Stop::warp); }
void __syncthreads() { emulator::wait_at(emulator::Stop::block); }

void __nanosleep(unsigned /*nanoseconds*/) {
  emulator::current->stop = emulator::Stop::asleep;
  emulator::Fibre::pause();
}

unsigned atomicAdd(unsigned* counter, unsigned value) {
  ++emulator::atomic_additions;
  return std::exchange(*counter, *counter + value);
}

unsigned __shfl_xor_sync(unsigned /*mask*/, unsigned value, int lanes) {
  const unsigned lane = threadIdx.x % emulator::kWarp;
  emulator::shuffled[lane] = value;
  __syncwarp();
  const unsigned other = emulator::shuffled[lane ^ static_cast<unsigned>(lanes)];
  __syncwarp();
  return other;
}
