#pragma once

#include "core/scheme.hpp"

namespace latcrypt::api::pre {

/// One object reads the files of both pre-bv and pre-gsw.
const Scheme& scheme();

}  // namespace latcrypt::api::pre
