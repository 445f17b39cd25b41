#include <cstdlib>

#include "conformance/suite/subjects.hpp"
#include "cuda/open.hpp"
#include "emulator/emulator.hpp"

namespace latcrypt::test {

// Each degree from 512 on has kernels of its own. The second card is one that every thread has to select.
const Subjects& subjects() {
  static const Subjects all = [] {
    emulator::settings().backwards = std::getenv("LATCRYPT_TEST_BACKWARDS") != nullptr;
    Subjects made;
    made.backends.push_back(cuda::open(1, 2));
    made.rings = {&Ring::get(8, {7681, 12289}), ring_of(64, 30, 1),
                  ring_of(256, 28, 2),          &Ring::get(512, {12289, 1073738753, 40961}),
                  ring_of(1024, 24, 1),         &Ring::get(2048, {268369921, 134176769}),
                  ring_of(4096, 30, 2),         ring_of(8192, 28, 1),
                  ring_of(16384, 30, 1)};
    return made;
  }();
  return all;
}

}  // namespace latcrypt::test
