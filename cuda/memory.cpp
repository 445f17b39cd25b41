#include "cuda/memory.hpp"

#include <algorithm>
#include <cstring>
#include <exception>
#include <string>

#include "latcrypt/error.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::cuda {
namespace {

template <class Body>
void for_each_piece(ThreadPool& threads, std::size_t size, const Body& body) {
  constexpr std::size_t kPiece = std::size_t{256} << 10U;
  threads.for_each((size + kPiece - 1) / kPiece,
                   [&](std::size_t i) { body(i * kPiece, std::min(kPiece, size - i * kPiece)); });
}

/// A lack of room is not a failure yet: the pool frees its idle blocks and asks again.
bool obtained(cudaError_t status) {
  if (status == cudaErrorMemoryAllocation) return false;
  check(status, "allocate memory for the GPU");
  return true;
}

}  // namespace

void* DeviceMemory::obtain(std::size_t size) {
  const Device::Selection selection(device_);
  void* data = nullptr;
  return obtained(cudaMalloc(&data, size)) ? data : nullptr;
}

// The driver pages managed memory in and out, so the operation at hand still ends, however slowly.
void* DeviceMemory::last_resort(std::size_t size) {
  const Device::Selection selection(device_);
  void* data = nullptr;
  if (spilled_ == nullptr || !obtained(cudaMallocManaged(&data, size, cudaMemAttachGlobal))) {
    throw DetailedError(Cause::system, "the GPU has no room for " + std::to_string(size) + " more bytes",
                        Reason::gpu_full);
  }
  *spilled_ = true;
  return data;
}

void DeviceMemory::clear(void* data, std::size_t size) noexcept {
  device_.attempt([&] { return cudaMemsetAsync(data, 0, size, device_.stream()); });
}

void DeviceMemory::release(void* data) noexcept {
  device_.attempt([&] { return cudaStreamSynchronize(device_.stream()); });
  device_.attempt([&] { return cudaFree(data); });
}

void* PinnedMemory::obtain(std::size_t size) {
  const Device::Selection selection(device_);
  void* data = nullptr;
  return obtained(cudaMallocHost(&data, size)) ? data : nullptr;
}

void PinnedMemory::clear(void* data, std::size_t size) noexcept {
  if (device_.gone()) return;  // A static Context outlives the runtime.
  wipe_on_threads(threads_, {static_cast<std::uint8_t*>(data), size});
}

void PinnedMemory::release(void* data) noexcept {
  device_.attempt([&] { return cudaFreeHost(data); });
}

void copy_on_threads(ThreadPool& threads, ByteSpan out, ByteView in) {
  for_each_piece(threads, in.size(),
                 [&](std::size_t first, std::size_t size) { std::memcpy(&out[first], &in[first], size); });
}

void wipe_on_threads(ThreadPool& threads, ByteSpan bytes) noexcept {
  try {
    for_each_piece(threads, bytes.size(),
                   [&](std::size_t first, std::size_t size) { wipe(&bytes[first], size); });
  } catch (const std::exception&) {  // The system refused to start a thread.
    wipe(bytes.data(), bytes.size());
  }
}

}  // namespace latcrypt::cuda
