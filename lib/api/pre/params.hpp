#pragma once

#include <string>
#include <string_view>

#include "core/engine.hpp"
#include "core/label.hpp"
#include "pre/params.hpp"

namespace latcrypt::api::pre {

namespace math = latcrypt::pre;

/// "pre-bv" or "pre-gsw".
std::string_view scheme_name(const math::Params& params);
/// As in a sentence: "pre-bv (compact)".
std::string full_name(const math::Params& params);

file::Value params_value(const math::Params& params);
/// Throws Cause::damaged unless they are exactly one of the scheme's sets.
const math::Params& read_params(const file::Value& stored);
/// Also checks them against the label's scheme.
const math::Params& params_of(const Label& label);

/// Of encrypting or decrypting so many ciphertexts.
Work crypt_work(const math::Params& params, std::size_t count);
/// Of re-encrypting or multiplying them.
Work switch_work(const math::Params& params, std::size_t count);

}  // namespace latcrypt::api::pre
