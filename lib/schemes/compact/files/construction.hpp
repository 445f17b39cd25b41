#pragma once

#include "keypolicy/construction.hpp"

namespace latcrypt::compact {

/// The scheme `kpabe-compact`: one rounded ring element for each wire of a file, and a branching program in
/// each key.
const keypolicy::Construction& construction();

}  // namespace latcrypt::compact
