#pragma once

#include <string>
#include <string_view>

#include "core/engine.hpp"
#include "core/label.hpp"
#include "pre/params.hpp"

namespace latcrypt::api::pre {

namespace math = latcrypt::pre;

/// Returns "pre-bv" or "pre-gsw".
std::string_view scheme_name(const math::Params& params);
/// Returns the name for a message, such as "pre-bv (compact)".
std::string full_name(const math::Params& params);

file::Value params_value(const math::Params& params);
/// Throws Cause::damaged unless the parameters are exactly one of the scheme's sets.
const math::Params& read_params(const file::Value& stored);
/// Reads a label's parameters, and checks them against its scheme.
const math::Params& params_of(const Label& label);

/// Estimates the work of encrypting or decrypting this many ciphertexts.
Work crypt_work(const math::Params& params, std::size_t count);
/// Estimates the work of re-encrypting or multiplying them.
Work switch_work(const math::Params& params, std::size_t count);

}  // namespace latcrypt::api::pre
