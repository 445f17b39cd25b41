// Highway compiles this file once for each instruction set, with the -inl.hpp files that hold the kernels.
#include "backend/cpu/kernels.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "backend/reference/kernels.hpp"
#include "backend/samplers.hpp"
#include "latcrypt/bytes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backend/cpu/kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

/// A loop that is always unrolled, so that the arrays that it indexes stay in registers.
#define LATCRYPT_EACH(i, count) _Pragma("GCC unroll 8") for (std::size_t i = 0; i < (count); ++i)

// The kernels need at least 128-bit registers.
#undef LATCRYPT_VECTORS
#define LATCRYPT_VECTORS (HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128)

#if LATCRYPT_VECTORS
// In the order of their dependence.
#include "backend/cpu/lanes-inl.hpp"
//
#include "backend/cpu/sample-inl.hpp"
#include "backend/cpu/sum-inl.hpp"
#include "backend/cpu/transform-inl.hpp"
#endif

namespace latcrypt::cpu::HWY_NAMESPACE {

void add_kernels(std::vector<host::Kernels>& tables) {
#if LATCRYPT_VECTORS
  tables.push_back({HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET), forward, inverse, dot,
                    scaled_sum, cut_digit, uniform, binomial, gaussian});
#else
  static_cast<void>(tables);
#endif
}

}  // namespace latcrypt::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace latcrypt::cpu {

HWY_EXPORT(add_kernels);

const std::vector<host::Kernels>& supported_kernels() {
  static const std::vector<host::Kernels> all = [] {
    std::vector<host::Kernels> tables;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::ChosenTarget chosen;
      chosen.Update(target);
      HWY_DISPATCH_TABLE(add_kernels)[chosen.GetIndex()](tables);
    }
    tables.push_back(reference::kernels());
    return tables;
  }();
  return all;
}

}  // namespace latcrypt::cpu
#endif
