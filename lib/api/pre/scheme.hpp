#pragma once

#include "core/scheme.hpp"

namespace latcrypt::api::pre {

/// Serves pre-bv and pre-gsw.
const Scheme& scheme();

}  // namespace latcrypt::api::pre
