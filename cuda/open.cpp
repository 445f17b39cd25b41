#include "cuda/open.hpp"

#include "backend/open.hpp"
#include "cuda/cuda_backend.hpp"
#include "cuda/self_test.hpp"
#include "latcrypt/error.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::cuda {
namespace {

/// A card with less than 1 GiB free has smaller slices than this, and no room for the keys that are kept on
/// it.
constexpr std::size_t kLeastOptionalSlice = std::size_t{32} << 20U;

}  // namespace

bool built_in() { return true; }

std::unique_ptr<Backend> open(int device, unsigned threads, Use use) {
  auto backend = std::make_unique<CudaBackend>(device, threads, use);
  const auto refusal = [&](Reason reason, const char* why) {
    return DetailedError(Cause::unavailable, "cannot use the GPU: " + backend->hardware() + why, reason);
  };
  if (use == Use::optional && backend->slice_bytes() < kLeastOptionalSlice)
    throw refusal(Reason::gpu_full, " has less than 1 GiB free");
  if (self_test_answer(*backend) != self_test_answer(*open_reference()))
    throw refusal(Reason::gpu_fault, " gave a wrong answer in its self-test");
  return backend;
}

}  // namespace latcrypt::cuda
