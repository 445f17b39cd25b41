#include "cuda/transfers.hpp"

#include <string>
#include <utility>

#include "cuda/memory.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::cuda {
namespace {

constexpr std::size_t kLargestWindow = std::size_t{16} << 20U;
/// The card takes one piece of the staging area while the host fills the next.
constexpr std::size_t kPieces = 4;
/// Sending straight from the caller's memory means waiting for the card. Below this size a copy is cheaper.
constexpr std::size_t kLeastDirectSend = std::size_t{128} << 10U;

bool is_pinned(const void* host) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, host), "query host memory");
  return attributes.type == cudaMemoryTypeHost;
}

}  // namespace

Transfers::Transfers(const Device& device, ThreadPool& threads, BufferPool& device_pool,
                     BufferPool& pinned_pool)
    : device_(device),
      threads_(threads),
      device_pool_(device_pool),
      window_(device_pool.take(std::min(kLargestWindow, std::bit_floor(device.memory() / 128)))),
      staging_(pinned_pool.take(window_.size())) {}

void Transfers::send_bytes(std::uint8_t* to, ByteView from) {
  if (from.size() >= kLeastDirectSend && is_pinned(from.data())) {
    queue_copy(to, from.data(), from.size(), cudaMemcpyHostToDevice);
    return device_.wait();
  }
  const std::size_t most = staging_.size() / kPieces;
  for (std::size_t first = 0; first < from.size(); first += most) {
    const ByteSpan piece = take_staging(std::min(most, from.size() - first));
    copy_on_threads(threads_, piece, from.subspan(first, piece.size()));
    queue_copy(to + first, piece.data(), piece.size(), cudaMemcpyHostToDevice);
  }
}

void Transfers::receive_bytes(ByteSpan to, const std::uint8_t* from) {
  if (is_pinned(to.data())) {
    queue_copy(to.data(), from, to.size(), cudaMemcpyDeviceToHost);
    return settle();
  }
  for (std::size_t first = 0; first < to.size(); first += staging_.size()) {
    const ByteSpan piece = take_staging(std::min(staging_.size(), to.size() - first));
    queue_copy(piece.data(), from + first, piece.size(), cudaMemcpyDeviceToHost);
    device_.wait();
    copy_on_threads(threads_, to.subspan(first, piece.size()), piece);
  }
  settle();
}

void Transfers::settle() {
  drain_staging();
  scratch_ = {};
  if (window_used_ == 0) return;
  check(cudaMemsetAsync(window_.as<void>(), 0, std::exchange(window_used_, 0), device_.stream()),
        "wipe GPU memory");
}

void* Transfers::open_window(std::size_t bytes) {
  if (bytes > window_.size()) {
    throw Error(Cause::request, "a row of " + std::to_string(bytes) + " bytes is too long for this GPU");
  }
  window_used_ = std::max(window_used_, bytes);
  return window_.as<void>();
}

ByteSpan Transfers::take_staging(std::size_t bytes) {
  if (staging_used_ + bytes > staging_.size()) drain_staging();
  return staging_.bytes().subspan(std::exchange(staging_used_, staging_used_ + bytes), bytes);
}

void Transfers::drain_staging() {
  device_.wait();
  wipe_on_threads(threads_, staging_.bytes().first(std::exchange(staging_used_, 0)));
}

void Transfers::queue_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) const {
  check(cudaMemcpyAsync(to, from, bytes, kind, device_.stream()), "copy to or from the GPU");
}

}  // namespace latcrypt::cuda
