// Highway compiles this file once for each instruction set, with the -inl.hpp files that hold the kernels.
#include "backend/cpu/kernels.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "backend/reference/kernels.hpp"
#include "backend/samplers.hpp"
#include "latcrypt/bytes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backend/cpu/kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

/// This loop is always unrolled, so that the arrays that it indexes stay in registers.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is declared.
#define LATCRYPT_EACH(i, count) _Pragma("GCC unroll 16") for (std::size_t i = 0; i < (count); ++i)

// The kernels need at least 128-bit registers.
#undef LATCRYPT_VECTORS
#define LATCRYPT_VECTORS (HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128)

#if LATCRYPT_VECTORS
// Each file needs those above it.
#include "backend/cpu/lanes-inl.hpp"
//
#include "backend/cpu/packing-inl.hpp"
#include "backend/cpu/sample-inl.hpp"
#include "backend/cpu/sum-inl.hpp"
#include "backend/cpu/transform-inl.hpp"
#endif

namespace latcrypt::cpu::HWY_NAMESPACE {

void add_kernels(std::vector<host::Kernels>& tables) {
#if LATCRYPT_VECTORS
  tables.push_back({HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET), forward<false>,
                    forward_loosely, inverse, dot, inner_product, scaled_sum, add_words, cut_digit, uniform,
                    binomial, gaussian, candidates, pack, unpack, pack_rounded, unpack_halves});
#else
  static_cast<void>(tables);
#endif
}

}  // namespace latcrypt::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace latcrypt::cpu {

namespace {

using AddKernels = void (*)(std::vector<host::Kernels>&);

// These are the features that Highway compiles each target for. Its own detection is in libhwy, whose mere
// loading calibrates a timer for 4 ms: longer than most commands take.
std::vector<AddKernels> supported_targets() {
  std::vector<AddKernels> targets{&HWY_STATIC_DISPATCH(add_kernels)};
#if HWY_ARCH_X86
  const bool sse4 =
      __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul") && __builtin_cpu_supports("aes");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  targets = {avx512 ? HWY_CHOOSE_AVX3(add_kernels) : nullptr, avx2 ? HWY_CHOOSE_AVX2(add_kernels) : nullptr,
             sse4 ? HWY_CHOOSE_SSE4(add_kernels) : nullptr};
  std::erase(targets, nullptr);
#endif
  return targets;
}

}  // namespace

const std::vector<host::Kernels>& supported_kernels() {
  static const std::vector<host::Kernels> all = [] {
    std::vector<host::Kernels> tables;
    for (const AddKernels add : supported_targets()) add(tables);
    tables.push_back(reference::kernels());
    return tables;
  }();
  return all;
}

}  // namespace latcrypt::cpu
#endif
