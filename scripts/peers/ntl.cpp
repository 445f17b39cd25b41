// Prints NTL's minimum time, in milliseconds, for one product in Z_q[x] / (x^2048 + 1) with a 54-bit q.
// That time is the yardstick, the unit of limits.tsv.
#include <NTL/lzz_pX.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

int main() {
  constexpr long kDegree = 2048;
  NTL::zz_p::UserFFTInit(18014398508400641);
  const NTL::zz_pX a = NTL::random_zz_pX(kDegree);
  const NTL::zz_pX b = NTL::random_zz_pX(kDegree);
  NTL::zz_pX product;
  std::chrono::duration<double, std::milli> least = std::chrono::seconds(1);
  for (int run = 0; run < 2000; ++run) {
    const auto start = std::chrono::steady_clock::now();
    NTL::mul(product, a, b);
    for (long i = kDegree; i <= NTL::deg(product); ++i) product[i - kDegree] -= product[i];
    NTL::trunc(product, product, kDegree);
    least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
  }
  std::printf("%g\n", least.count());
}
