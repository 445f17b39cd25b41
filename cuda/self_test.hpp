#pragma once

#include "backend/backend.hpp"

namespace latcrypt::cuda {

/// Returns bytes that depend on each kernel that the two KP-ABEs launch, at their degree of 2,048.
Bytes self_test_answer(Backend& backend);

}  // namespace latcrypt::cuda
