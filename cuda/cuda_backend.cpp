#include "cuda/cuda_backend.hpp"

#include <algorithm>

#include "cuda/memory.hpp"

namespace latcrypt::cuda {
namespace {

constexpr std::size_t kLargestSlice = std::size_t{128} << 20U;
constexpr std::size_t kPinnedIdleLimit = std::size_t{512} << 20U;
constexpr unsigned kMostFeedingThreads = 8;

}  // namespace

CudaBackend::CudaBackend(int device, unsigned threads, Use use)
    : device_(device),
      threads_(threads),
      device_pool_(std::make_unique<DeviceMemory>(device_, use == Use::optional ? &spilled_ : nullptr),
                   device_.memory() / 4),
      pinned_pool_(std::make_unique<PinnedMemory>(device_, threads_), kPinnedIdleLimit),
      transfers_(device_, threads_, device_pool_, pinned_pool_),
      tables_(device_pool_, transfers_),
      verdict_(pinned_pool_.take(sizeof(Word))) {}

// The card may still be reading the staging area, which is about to be wiped and freed.
CudaBackend::~CudaBackend() {
  device_.attempt([this] { return cudaStreamSynchronize(device_.stream()); });
}

std::size_t CudaBackend::slice_bytes() const { return std::min(kLargestSlice, device_.memory() / 32); }

// Their slices together take at most a quarter of the card's memory.
unsigned CudaBackend::feeding_threads() const { return std::min(kMostFeedingThreads, threads_.size()); }

void CudaBackend::finish() {
  const auto lock = lock_device();
  transfers_.settle();
}

void CudaBackend::upload(Batch out, std::span<const std::uint32_t> words) {
  const auto lock = lock_device();
  transfers_.send(out.words, words);
}

void CudaBackend::download(std::span<std::uint32_t> words, Batch in) {
  const auto lock = lock_device();
  transfers_.receive(words, in.words);
}

void CudaBackend::copy(Batch out, Batch in) {
  const auto lock = lock_device();
  const std::size_t bytes = in.count * in.ring->words() * sizeof(Word);
  check(cudaMemcpyAsync(out.words, in.words, bytes, cudaMemcpyDeviceToDevice, device_.stream()),
        "copy on the GPU");
}

}  // namespace latcrypt::cuda
