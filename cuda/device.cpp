#include "cuda/device.hpp"

#include "latcrypt/error.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::cuda {
namespace {

constexpr int kOldestCapability = 75;
/// With less, a slice would not hold one wire of a KP-ABE ciphertext.
constexpr std::size_t kLeastFreeBytes = std::size_t{8} << 20U;

[[noreturn]] void refuse(Reason reason, const std::string& why) {
  throw DetailedError(Cause::unavailable, "cannot use the GPU: " + why, reason);
}

Reason reason_for(cudaError_t status) {
  switch (status) {
    case cudaErrorNoDevice:
    case cudaErrorStubLibrary:
      return Reason::no_gpu;
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
      return Reason::gpu_unsupported;
    case cudaErrorMemoryAllocation:
    case cudaErrorDevicesUnavailable:
      return Reason::gpu_full;
    default:
      return Reason::gpu_fault;
  }
}

int count_cards() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  // The runtime gives this one status both for an old driver and for none.
  if (status == cudaErrorInsufficientDriver) {
    int version = 0;
    if (cudaDriverGetVersion(&version) != cudaSuccess || version == 0)
      refuse(Reason::no_gpu, "there is no NVIDIA driver");
    refuse(Reason::gpu_unsupported,
           "the NVIDIA driver is too old for CUDA " + std::to_string(CUDART_VERSION / 1000));
  }
  check(status, "use the GPU");
  return count;
}

/// The runtime finds the driver's functions, so that the library loads where there is no driver.
template <class Argument>
auto driver_function(const char* name) noexcept {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  const cudaError_t status = cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault);
#else
  const cudaError_t status = cudaGetDriverEntryPoint(name, &function, cudaEnableDefault);
#endif
  if (status != cudaSuccess) function = nullptr;
  return reinterpret_cast<int (*)(Argument)>(function);
}

}  // namespace

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  throw DetailedError(Cause::unavailable, std::string("cannot ") + action + ": " + cudaGetErrorString(status),
                      reason_for(status));
}

SavedContext::SavedContext() noexcept {
  static const auto get = driver_function<void**>("cuCtxGetCurrent");
  saved_ = get != nullptr && get(&context_) == 0;
}

SavedContext::~SavedContext() {
  static const auto set = driver_function<void*>("cuCtxSetCurrent");
  if (saved_ && set != nullptr) set(context_);
}

Device::Selection::Selection(const Device& device) {
  check(device.postponed_.exchange(cudaSuccess), "wipe or free GPU memory");
  check(cudaSetDevice(device.number_), "select the GPU");
}

Device::Device(int number) : number_(number) {
  if (const int count = count_cards(); number < 0 || number >= count) {
    refuse(Reason::no_gpu, "there is no device " + std::to_string(number) + "; this machine has " +
                               std::to_string(count) + ", numbered from 0");
  }
  check(cudaGetDeviceProperties(&properties_, number), "query the GPU");
  if (properties_.major * 10 + properties_.minor < kOldestCapability) {
    refuse(Reason::gpu_unsupported, name() + " has compute capability " + std::to_string(properties_.major) +
                                        "." + std::to_string(properties_.minor) + ", and 7.5 is needed");
  }
  const Selection selection(*this);
  std::size_t total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes_, &total_bytes), "query the GPU");
  if (free_bytes_ < kLeastFreeBytes) refuse(Reason::gpu_full, name() + " has no free memory");
  check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "start the GPU");
}

Device::~Device() {
  attempt([this] { return cudaStreamDestroy(stream_); });
}

void Device::wait() const { check(cudaStreamSynchronize(stream_), "finish the work on the GPU"); }

bool Device::gone() const noexcept {
  attempt([] { return cudaSuccess; });
  return postponed_ == cudaErrorCudartUnloading;
}

}  // namespace latcrypt::cuda
