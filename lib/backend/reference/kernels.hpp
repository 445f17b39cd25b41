#pragma once

#include "backend/host/kernels.hpp"

namespace latcrypt::reference {

/// Plain scalar C++: the statement of what every other back end must compute.
const host::Kernels& kernels();

}  // namespace latcrypt::reference
