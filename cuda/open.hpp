#pragma once

#include <memory>

namespace latcrypt {
class Backend;
}

namespace latcrypt::cuda {

/// Says whether this build has the kernels. Asking touches no driver.
bool built_in();

/// A card that is `optional` must have memory to spare when it opens. If it fills up later, it borrows the
/// host's, and Backend::has_spilled tells the caller to leave it. A `required` card throws Reason::gpu_full.
enum class Use { required, optional };

/// Opens the back end on one card, after a known-answer test. `threads` is for the host's own loops; 0 means
/// one for each core. Throws Cause::unavailable if the card cannot be used: Reason::no_gpu only if there is
/// none.
std::unique_ptr<Backend> open(int device, unsigned threads, Use use = Use::required);

}  // namespace latcrypt::cuda
