#pragma once

#include "core/scheme.hpp"

namespace latcrypt::api::kpabe {

const Scheme& scheme();

}  // namespace latcrypt::api::kpabe
