#include <cstdio>
#include <cstdlib>
#include <string>

#include "conformance/suite/subjects.hpp"
#include "cuda/open.hpp"
#include "latcrypt/error.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::test {
namespace {

/// Only a missing card skips the tests: one that is faulty, too old or full fails them.
std::unique_ptr<Backend> open_card() {
  const char* device = std::getenv("LATCRYPT_TEST_DEVICE");
  try {
    return cuda::open(device == nullptr ? 0 : std::stoi(device), 0);
  } catch (const Error& error) {
    if (error.reason() != Reason::no_gpu) throw;
    std::printf("no card to test: %s\n", error.what());
    std::exit(static_cast<int>(error.cause()));
  }
}

}  // namespace

const Subjects& subjects() {
  static const Subjects all = [] {
    Subjects made;
    made.backends.push_back(open_card());
    made.rings = {&Ring::get(8, {7681, 12289}),
                  ring_of(64, 30, 1),
                  ring_of(256, 28, 2),
                  &Ring::get(512, {12289, 1073738753, 40961}),
                  ring_of(512, 30, 16),
                  ring_of(1024, 24, 1),
                  &Ring::get(2048, {268369921, 134176769}),
                  ring_of(4096, 30, 3),
                  ring_of(8192, 28, 5),
                  ring_of(16384, 30, 2),
                  ring_of(16384, 28, 11)};
    return made;
  }();
  return all;
}

}  // namespace latcrypt::test
