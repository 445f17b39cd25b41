#include "conformance/suite/subjects.hpp"

#include "backend/open.hpp"

namespace latcrypt::test {

// The subjects are every instruction set of the machine; every degree, since each splits into passes in its
// own way; and primes from the toy size to the largest. Sums are reduced in another way at 28, 29 and 30
// bits, and 65537 has the largest reciprocal.
const Subjects& subjects() {
  static const Subjects all = [] {
    Subjects made;
    for (const std::string& name : instruction_sets()) made.backends.push_back(open_cpu(3, name));
    made.rings = {
        &Ring::get(8, {7681, 12289}), ring_of(16, 30, 1),   &Ring::get(32, {65537, 1048193}),
        ring_of(64, 30, 16),          ring_of(128, 29, 2),  ring_of(256, 28, 1),
        ring_of(512, 30, 2),          ring_of(1024, 24, 1), &Ring::get(2048, {268369921, 134176769}),
        ring_of(4096, 30, 3),         ring_of(8192, 28, 1), ring_of(16384, 30, 1)};
    return made;
  }();
  return all;
}

}  // namespace latcrypt::test
