#pragma once

#include "core/scheme.hpp"

namespace latcrypt::api::ipfe {

const Scheme& scheme();

}  // namespace latcrypt::api::ipfe
