#pragma once

#include <string>
#include <string_view>

#include "latcrypt/export.hpp"
#include "latcrypt/file.hpp"

namespace latcrypt {

/// Throws Cause::request if `file`, which was opened at `path`, would replace a ledger, or a secret key with
/// something of less worth. `new_kind` is the kind of secret key that is to be written, or empty for any
/// other output.
LATCRYPT_API void refuse_to_lose_secret(const FileSink& file, const std::string& path,
                                        std::string_view new_kind);

}  // namespace latcrypt
