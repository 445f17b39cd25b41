#include "cuda/open.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::cuda {

bool built_in() { return false; }

std::unique_ptr<Backend> open(int /*device*/, unsigned /*threads*/) {
  throw Error(Cause::unavailable, "this build has no CUDA back end: it was made without nvcc");
}

}  // namespace latcrypt::cuda
