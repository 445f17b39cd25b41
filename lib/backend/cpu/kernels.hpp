#pragma once

#include <vector>

#include "backend/host/kernels.hpp"

namespace latcrypt::cpu {

/// Returns one table for each instruction set that this machine has, best first. The last is the reference's.
const std::vector<host::Kernels>& supported_kernels();

}  // namespace latcrypt::cpu
