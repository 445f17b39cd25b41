#pragma once

#include <set>
#include <string>

#include "policy/record.hpp"

namespace latcrypt::keypolicy {

/// Explains why there are too many envelopes: it names the attributes that vary most, and the cure.
std::string describe_variety(const policy::Schema& schema, const std::set<policy::Record>& records);

}  // namespace latcrypt::keypolicy
