#pragma once

#include "backend/backend.hpp"
#include "file/value.hpp"

namespace latcrypt::bench {

/// Returns the fields cpu, cores, instruction_set, compiler and version, and gpu if the back end is one.
file::Value describe_machine(const Backend& backend);

}  // namespace latcrypt::bench
