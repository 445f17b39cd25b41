#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "backend/backend.hpp"

namespace latcrypt {

/// Opens the back end of scalar C++. `threads` counts the caller; 0 means one for each core.
std::unique_ptr<Backend> open_reference(unsigned threads = 1);

/// Opens the Highway back end, on the named instruction set or else the machine's best. Throws
/// Cause::unavailable for one it lacks.
std::unique_ptr<Backend> open_cpu(unsigned threads, std::string_view instruction_set = {});

/// Lists what open_cpu can use on this machine, best first. The last is "scalar".
std::vector<std::string> instruction_sets();

}  // namespace latcrypt
