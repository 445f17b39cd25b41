#pragma once

#include "core/scheme.hpp"

namespace latcrypt::api::gpv {

const Scheme& scheme();

}  // namespace latcrypt::api::gpv
