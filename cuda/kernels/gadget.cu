#include "cuda/cuda_backend.hpp"
#include "cuda/kernels/digits.hpp"

namespace latcrypt::cuda {
namespace {

/// out += entry x, in transform form.
template <unsigned kLogN>
__device__ __forceinline__ void add_product(const DeviceRing& ring, Word* out, const Word* entry,
                                            const Values<kLogN>& x, const Field& field) {
  // The loads of so many Quads overlap, since no store comes between them.
  constexpr unsigned kQuads = kValues<kLogN> < 16 ? 2 : 4;
  const unsigned first = Slots<kLogN>::first();
#pragma unroll
  for (unsigned r = 0; r < kValues<kLogN>; r += 4 * kQuads) {
    const auto position = [=](unsigned q) { return first + Slots<kLogN>::offset(r + 4 * q); };
    Quad sums[kQuads]{};
#pragma unroll
    for (unsigned q = 0; q < kQuads; ++q) {
      if (!within<kLogN>(ring, position(q))) continue;
      sums[q] = quad_at(out + position(q));
      const Quad factors = quad_at(entry + position(q));
#pragma unroll
      for (unsigned i = 0; i < 4; ++i) {
        sums[q].at[i] = field.residue(field.multiply_add(factors.at[i], x[r + 4 * q + i], sums[q].at[i]));
      }
    }
#pragma unroll
    for (unsigned q = 0; q < kQuads; ++q) {
      if (within<kLogN>(ring, position(q))) quad_at(out + position(q)) = sums[q];
    }
  }
}

/// A block makes all the results of one element, modulo one prime. Its digits never reach global memory.
template <unsigned kLogN>
struct GadgetProduct : Transforming<kLogN> {
  DeviceRing ring;
  DeviceGadget gadget;
  Word* out;
  const Word* matrix;
  const Word* in;
  unsigned rows;

  __device__ void operator()() const {
    const std::size_t element = blockIdx.x;
    const unsigned prime = blockIdx.y;
    const Field& field = ring.fields[prime];
    for (unsigned d = 0; d < gadget.k; ++d) {
      Values<kLogN> x;
      Coefficients<kLogN>::load(x, ring, ring.residues(in, element, gadget.digits[d].prime));
      transform_digit<kLogN>(x, gadget.digits[d], field);
#pragma unroll 1
      for (unsigned row = 0; row < rows; ++row) {
        add_product<kLogN>(ring, ring.residues(out, element * rows + row, prime),
                           ring.residues(matrix, row * gadget.k + d, prime), x, field);
      }
    }
  }
};

}  // namespace

void CudaBackend::gadget_product(Batch out, Batch matrix, Batch in, const Gadget& gadget) {
  const auto lock = lock_device();
  const DeviceRing& ring = tables_.of(gadget.ring());
  const auto rows = static_cast<unsigned>(matrix.count / gadget.k());
  with_log_degree(ring, [&](auto log_n) {
    launch(device_, {static_cast<unsigned>(in.count), ring.primes},
           GadgetProduct<log_n>{{}, ring, tables_.of(gadget), out.words, matrix.words, in.words, rows});
  });
}

}  // namespace latcrypt::cuda
