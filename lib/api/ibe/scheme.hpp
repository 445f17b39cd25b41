#pragma once

#include "core/scheme.hpp"

namespace latcrypt::api::ibe {

const Scheme& scheme();

}  // namespace latcrypt::api::ibe
