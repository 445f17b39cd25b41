#include "cuda/open.hpp"
#include "latcrypt/error.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::cuda {

bool built_in() { return false; }

std::unique_ptr<Backend> open(int /*device*/, unsigned /*threads*/, Use /*use*/) {
  throw DetailedError(Cause::unavailable, "this build has no CUDA back end: it was made without nvcc",
                      Reason::no_gpu);
}

}  // namespace latcrypt::cuda
