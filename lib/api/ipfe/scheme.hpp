#pragma once

#include "api/scheme.hpp"

namespace latcrypt::api::ipfe {

const Scheme& scheme();

}  // namespace latcrypt::api::ipfe
