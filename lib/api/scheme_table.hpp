#pragma once

#include "core/scheme.hpp"

namespace latcrypt::api {

/// Throws Cause::request for a scheme that this release lacks.
const Scheme& scheme_of(const Label& label);

}  // namespace latcrypt::api
