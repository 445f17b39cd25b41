#pragma once

#include <string>
#include <vector>

#include "policy/syntax.hpp"

namespace latcrypt::policy {

/// Says how to make the diagram of `tree` smaller: above all, which attributes to place together.
std::string advice_on_size(const Schema& schema, const Tree& tree);

/// Lists the comparisons that never or always hold, each with the reason.
std::vector<std::string> constant_comparisons(const Schema& schema, const Tree& tree);

/// Says what to know of the attributes that `tree` tests: those in bands, those that can gain values and
/// those that may be missing. It also names the restricted ones, tested or not.
std::vector<std::string> attribute_notes(const Schema& schema, const Tree& tree);

}  // namespace latcrypt::policy
