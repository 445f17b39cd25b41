#pragma once

#include "api/scheme.hpp"

namespace latcrypt::api::ibe {

const Scheme& scheme();

}  // namespace latcrypt::api::ibe
