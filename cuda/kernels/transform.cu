#include "cuda/kernels/transform.hpp"

#include "cuda/cuda_backend.hpp"

namespace latcrypt::cuda {
namespace {

template <unsigned kLogN>
struct Forward : Transforming<kLogN> {
  DeviceRing ring;
  Word* batch;

  __device__ void operator()() const {
    Word* polynomial = ring.residues(batch, blockIdx.x, blockIdx.y);
    Values<kLogN> x;
    Coefficients<kLogN>::load(x, ring, polynomial);
    to_slots<kLogN>(x, ring.fields[blockIdx.y]);
    Slots<kLogN>::store(ring, polynomial, x);
  }
};

template <unsigned kLogN>
struct Inverse : Transforming<kLogN> {
  DeviceRing ring;
  Word* batch;

  __device__ void operator()() const {
    Word* polynomial = ring.residues(batch, blockIdx.x, blockIdx.y);
    Values<kLogN> x;
    Slots<kLogN>::load(x, ring, polynomial);
    to_coefficients<kLogN>(x, ring.fields[blockIdx.y]);
    Coefficients<kLogN>::store(ring, polynomial, x);
  }
};

template <template <unsigned> class Kernel>
void transform(const Device& device, const DeviceRing& ring, Batch batch) {
  with_log_degree(ring, [&](auto log_n) {
    launch(device, {static_cast<unsigned>(batch.count), ring.primes}, Kernel<log_n>{{}, ring, batch.words});
  });
}

}  // namespace

void CudaBackend::forward(Batch batch) {
  const auto lock = lock_device();
  transform<Forward>(device_, tables_.of(*batch.ring), batch);
}

void CudaBackend::inverse(Batch batch) {
  const auto lock = lock_device();
  transform<Inverse>(device_, tables_.of(*batch.ring), batch);
}

}  // namespace latcrypt::cuda
