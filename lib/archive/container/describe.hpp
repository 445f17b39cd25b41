#pragma once

#include "core/scheme.hpp"

namespace latcrypt::archive {

/// Adds what inspect shows of a sealed table or folder. `key` is null, or of the same scheme and authority.
void describe(const api::Label& label, file::Reader& file, const api::Scheme& scheme,
              const api::PublicKeyState* key, file::Value& report);

}  // namespace latcrypt::archive
