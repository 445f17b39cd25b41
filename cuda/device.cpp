#include "cuda/device.hpp"

#include "latcrypt/error.hpp"

namespace latcrypt::cuda {
namespace {

constexpr int kOldestCapability = 75;

[[noreturn]] void refuse(const std::string& reason) {
  throw Error(Cause::unavailable, "cannot use the GPU: " + reason);
}

int count_cards() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  // The runtime gives this one status both for an old driver and for none.
  if (status == cudaErrorInsufficientDriver) {
    refuse("there is no NVIDIA driver, or it is too old for CUDA " + std::to_string(CUDART_VERSION / 1000));
  }
  check(status, "use the GPU");
  return count;
}

}  // namespace

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  throw Error(Cause::unavailable, std::string("cannot ") + action + ": " + cudaGetErrorString(status));
}

Device::Device(int number) : number_(number) {
  if (const int count = count_cards(); number < 0 || number >= count) {
    refuse("there is no device " + std::to_string(number) + "; this machine has " + std::to_string(count) +
           ", numbered from 0");
  }
  check(cudaGetDeviceProperties(&properties_, number), "query the GPU");
  if (properties_.major * 10 + properties_.minor < kOldestCapability) {
    refuse(name() + " has compute capability " + std::to_string(properties_.major) + "." +
           std::to_string(properties_.minor) + ", and 7.5 is needed");
  }
  select();
  check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "start the GPU");
}

Device::~Device() {
  attempt([this] { return cudaStreamDestroy(stream_); });
}

void Device::select() const {
  check(postponed_.exchange(cudaSuccess), "wipe or free GPU memory");
  check(cudaSetDevice(number_), "select the GPU");
}

void Device::wait() const { check(cudaStreamSynchronize(stream_), "finish the work on the GPU"); }

bool Device::gone() const noexcept {
  attempt([] { return cudaSuccess; });
  return postponed_ == cudaErrorCudartUnloading;
}

}  // namespace latcrypt::cuda
