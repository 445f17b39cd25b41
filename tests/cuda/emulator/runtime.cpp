// This file is the host's side of the emulated card: memory, streams and the checks on a launch.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "emulator/emulator.hpp"

struct EmulatedStream {
  int device;
  std::vector<std::function<bool()>> queue{};  ///< Each returns whether it kept the rules.
  bool failed = false;
};

namespace latcrypt::emulator {
namespace {

constexpr std::size_t kAlignment = 256;
constexpr std::size_t kGuardBytes = 4096;
constexpr std::uint8_t kRubbish = 0xcd;

struct Allocation {
  std::size_t size;
  cudaMemoryType type;
  int device;
};

constexpr int kNoDevice = -1;

/// A context is the address of its card's entry here. Unlike CUDA, no thread starts with card 0.
std::array<char, 8> contexts;
thread_local int selected_device = kNoDevice;

int get_context(void** context) {
  *context = selected_device == kNoDevice ? nullptr : &contexts.at(static_cast<std::size_t>(selected_device));
  return 0;
}

int set_context(void* context) {
  selected_device =
      context == nullptr ? kNoDevice : static_cast<int>(static_cast<char*>(context) - contexts.data());
  return 0;
}

struct Runtime {
  std::mutex mutex;
  std::map<const std::uint8_t*, Allocation, std::greater<>> allocations;
  std::map<KernelName, std::size_t> allowed_shared_bytes;
};

Runtime& runtime() {
  static Runtime the_runtime;
  return the_runtime;
}

/// Each call to the runtime goes through this.
template <class Body>
cudaError_t call(const Body& body) {
  const std::lock_guard lock(runtime().mutex);
  return settings().failing_call == counts().calls++ ? cudaErrorLaunchFailure : body();
}

/// Returns the kind of memory that holds all of a range.
cudaMemoryType type_of(const void* data, std::size_t size) {
  const auto* first = static_cast<const std::uint8_t*>(data);
  const auto found = runtime().allocations.lower_bound(first);
  if (found == runtime().allocations.end() || first + size > found->first + found->second.size) {
    return cudaMemoryTypeUnregistered;
  }
  return found->second.type;
}

bool all_are(std::uint8_t value, std::span<const std::uint8_t> bytes) {
  return bytes.front() == value && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0;
}

std::size_t used_memory() {
  std::size_t used = 0;
  for (const auto& [data, allocation] : runtime().allocations) {
    if (allocation.type == cudaMemoryTypeDevice && allocation.device == selected_device)
      used += allocation.size;
  }
  return used;
}

/// `home` is the card whose room the memory takes.
cudaError_t allocate(void** data, std::size_t size, cudaMemoryType type, int home) {
  if (selected_device == kNoDevice) return cudaErrorInvalidDevice;
  if (home != kNoDevice && size + used_memory() > settings().memory) return cudaErrorMemoryAllocation;
  ++counts().allocations;
  *data = std::aligned_alloc(kAlignment, (size / kAlignment + 1) * kAlignment + kGuardBytes);
  std::memset(*data, kRubbish, size + kGuardBytes);
  runtime().allocations[static_cast<std::uint8_t*>(*data)] = {size, type, home};
  return cudaSuccess;
}

cudaError_t release(void* data, cudaMemoryType type) {
  const auto found = runtime().allocations.find(static_cast<std::uint8_t*>(data));
  if (found == runtime().allocations.end() || found->second.type != type) return cudaErrorInvalidValue;
  const std::span bytes(found->first, found->second.size + kGuardBytes);
  const bool clean =
      all_are(0, bytes.first(found->second.size)) && all_are(kRubbish, bytes.last(kGuardBytes));
  runtime().allocations.erase(found);
  std::free(data);
  if (clean) return cudaSuccess;
  ++counts().faults;
  return cudaErrorLaunchFailure;
}

cudaError_t enqueue(cudaStream_t stream, std::function<bool()> work) {
  if (stream->device != selected_device) return cudaErrorInvalidDevice;
  stream->queue.push_back(std::move(work));
  return stream->failed ? cudaErrorLaunchFailure : cudaSuccess;
}

cudaError_t check_shape(KernelName kernel, const Launch& launch) {
  const auto [width, height, depth] = launch.grid;
  const unsigned threads = launch.block.x;
  if (threads == 0 || threads > kMostThreads || threads % 32 != 0 || launch.block.y * launch.block.z != 1 ||
      width == 0 || height == 0 || depth == 0 || width >> 31U != 0 || std::max(height, depth) > 65535) {
    return cudaErrorInvalidConfiguration;
  }
  if (launch.shared_bytes > std::max(std::size_t{48} << 10U, runtime().allowed_shared_bytes[kernel])) {
    return cudaErrorInvalidValue;
  }
  if (launch.cooperative && !settings().cooperative) return cudaErrorNotSupported;
  const auto resident =
      static_cast<unsigned>(settings().multiprocessors *
                            blocks_for_each_multiprocessor(static_cast<int>(threads), launch.shared_bytes));
  return launch.cooperative && width * height * depth > resident ? cudaErrorCooperativeLaunchTooLarge
                                                                 : cudaSuccess;
}

}  // namespace

Settings& settings() {
  static Settings the_settings;
  return the_settings;
}

Counts& counts() {
  static Counts the_counts;
  return the_counts;
}

std::optional<int> selected_card() {
  return selected_device == kNoDevice ? std::nullopt : std::optional(selected_device);
}

std::size_t unwiped_bytes() {
  std::size_t total = 0;
  for (const auto& [data, allocation] : runtime().allocations) {
    total += allocation.size - static_cast<std::size_t>(std::count(data, data + allocation.size, 0));
  }
  return total;
}

cudaError_t allow_shared_memory(KernelName kernel, int bytes) {
  return call([&] {
    if (static_cast<std::size_t>(bytes) > kMostSharedBytes) return cudaErrorInvalidValue;
    runtime().allowed_shared_bytes[kernel] = static_cast<std::size_t>(bytes);
    return cudaSuccess;
  });
}

int blocks_for_each_multiprocessor(int threads, std::size_t shared_bytes) {
  const auto by_memory = static_cast<int>(kMostSharedBytes / std::max<std::size_t>(1, shared_bytes));
  return std::min({16, static_cast<int>(kMostThreads) / threads, by_memory});
}

cudaError_t submit(KernelName kernel, const Launch& launch, cudaStream_t stream) {
  return call([&] {
    if (const cudaError_t status = check_shape(kernel, launch); status != cudaSuccess) return status;
    ++counts().launches;
    counts().threads += std::size_t{launch.grid.x} * launch.grid.y * launch.grid.z * launch.block.x;
    return enqueue(stream, [launch, dry = settings().dry_run] { return dry || execute(launch); });
  });
}

}  // namespace latcrypt::emulator

using namespace latcrypt::emulator;

const char* cudaGetErrorString(cudaError_t status) {
  return status == cudaErrorNoDevice ? "no CUDA-capable device is detected" : "the emulated card failed";
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = settings().cards;
  return call([] { return settings().driver; });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  const Settings& card = settings();
  *properties = {"emulated card",      card.memory,  card.capability / 10,    card.capability % 10,
                 card.multiprocessors, kMostThreads, card.cooperative ? 1 : 0};
  return call([] { return cudaSuccess; });
}

cudaError_t cudaSetDevice(int device) {
  return call([&] {
    if (device >= settings().cards) return cudaErrorInvalidDevice;
    selected_device = device;
    return cudaSuccess;
  });
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = settings().driver_version;
  return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned /*version*/,
                                             unsigned /*flags*/) {
  *function = nullptr;
  if (std::string_view(name) == "cuCtxGetCurrent") *function = reinterpret_cast<void*>(get_context);
  if (std::string_view(name) == "cuCtxSetCurrent") *function = reinterpret_cast<void*>(set_context);
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return call([&] {
    *stream = new EmulatedStream{selected_device};
    return cudaSuccess;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return call([&] {
    ++counts().waits;
    for (const auto& work : std::exchange(stream->queue, {})) stream->failed = stream->failed || !work();
    counts().faults += stream->failed ? 1 : 0;
    return stream->failed ? cudaErrorLaunchFailure : cudaSuccess;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** data, std::size_t size) {
  return call([&] { return allocate(data, size, cudaMemoryTypeDevice, selected_device); });
}

cudaError_t cudaMallocManaged(void** data, std::size_t size, unsigned /*flags*/) {
  return call([&] { return allocate(data, size, cudaMemoryTypeDevice, kNoDevice); });
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return call([&] {
    *total = settings().memory;
    *free = *total - std::min(*total, used_memory());
    return cudaSuccess;
  });
}

cudaError_t cudaMallocHost(void** data, std::size_t size) {
  return call([&] { return allocate(data, size, cudaMemoryTypeHost, kNoDevice); });
}

cudaError_t cudaFree(void* data) {
  return call([&] { return release(data, cudaMemoryTypeDevice); });
}

cudaError_t cudaFreeHost(void* data) {
  return call([&] { return release(data, cudaMemoryTypeHost); });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* data) {
  return call([&] {
    attributes->type = type_of(data, 1);
    return cudaSuccess;
  });
}

cudaError_t cudaMemsetAsync(void* data, int value, std::size_t size, cudaStream_t stream) {
  return call([&] {
    if (type_of(data, size) != cudaMemoryTypeDevice) return cudaErrorInvalidValue;
    counts().cleared_bytes += size;
    return enqueue(stream, [=] { return std::memset(data, value, size) == data; });
  });
}

// This is stricter than CUDA, which would take ordinary host memory too, and quietly wait.
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return call([&] {
    if (type_of(to, size) != (kind == cudaMemcpyDeviceToHost ? cudaMemoryTypeHost : cudaMemoryTypeDevice) ||
        type_of(from, size) != (kind == cudaMemcpyHostToDevice ? cudaMemoryTypeHost : cudaMemoryTypeDevice)) {
      return cudaErrorInvalidValue;
    }
    return enqueue(stream, [=] { return std::memcpy(to, from, size) == to; });
  });
}
