#pragma once

#include "conformance/suite/subjects.hpp"
#include "emulator/emulator.hpp"
#include "support/checks.hpp"

namespace latcrypt::test {

/// Undoes a test's changes to the emulator.
struct Emulated {
  ~Emulated() { emulator::settings() = saved; }

  emulator::Settings saved = emulator::settings();
  const Stream stream{seed(1)};
  const Ring& ring = *ring_of(2048, 30, 1);
};

}  // namespace latcrypt::test
