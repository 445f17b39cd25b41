#pragma once

#include "core/scheme.hpp"

namespace latcrypt::api::cpabe {

const Scheme& scheme();

}  // namespace latcrypt::api::cpabe
