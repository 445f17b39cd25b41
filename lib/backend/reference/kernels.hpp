#pragma once

#include "backend/host/kernels.hpp"

namespace latcrypt::reference {

/// These kernels, in plain scalar C++, state what every other back end must compute.
const host::Kernels& kernels();

}  // namespace latcrypt::reference
