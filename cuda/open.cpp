#include "cuda/open.hpp"

#include <array>

#include "backend/algebra.hpp"
#include "backend/open.hpp"
#include "cuda/cuda_backend.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::cuda {
namespace {

/// Returns bytes that depend on every sampler, on both transforms and on each kind of product.
Bytes test_answer(Backend& backend) {
  const Ring& ring = Ring::get(1024, {268369921, 134176769});
  const Algebra algebra(backend, ring);
  const Gadget gadget(ring, 14);
  const Stream stream{};
  const std::array<std::int64_t, 2> scalars{3, -5};

  const Ntt row = algebra.uniform(stream, gadget.k());
  Coeffs sums = to_coeff(row[0] * row.slice(1, scalars.size()));
  sums.add_noise(Noise::binomial(), stream).add_noise(Noise::gaussian(0x1p15), stream);
  const Ntt result = gadget_product(row, combine<Form::coeff>(scalars, sums), gadget);

  Bytes bytes(Packing(ring).bytes());
  pack<Form::ntt>(bytes, result);
  return bytes;
}

}  // namespace

bool built_in() { return true; }

std::unique_ptr<Backend> open(int device, unsigned threads) {
  auto backend = std::make_unique<CudaBackend>(device, threads);
  if (test_answer(*backend) != test_answer(*open_reference())) {
    throw Error(Cause::unavailable,
                "cannot use the GPU: " + backend->hardware() + " gave a wrong answer in its self-test");
  }
  return backend;
}

}  // namespace latcrypt::cuda
