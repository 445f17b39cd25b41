#pragma once

#include <memory>

namespace latcrypt {
class Backend;
}

namespace latcrypt::cuda {

/// Says whether this build has the kernels. Asking touches no driver.
bool built_in();

/// Opens the back end on one card, after a known-answer test. `threads` is for the host's own loops; 0 means
/// one for each core. Throws Cause::unavailable, with the reason, if the card cannot be used.
std::unique_ptr<Backend> open(int device, unsigned threads);

}  // namespace latcrypt::cuda
