#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "latcrypt/stream.hpp"

namespace latcrypt::cli::age {

/// What the plugin needs to know of a file before it uses a secret, or asks for a passphrase.
struct Facts {
  std::string kind;
  std::string scheme;
  /// It is empty under a scheme without authorities.
  std::string authority;
  /// Only a public key that can revoke has one above 0.
  std::uint32_t revision = 0;

  /// Throws as inspect() does.
  static Facts of(Source& in);
  static Facts of(Source&& in) { return of(in); }
};

/// Says whether age can encrypt under this scheme.
bool is_served(std::string_view scheme);

}  // namespace latcrypt::cli::age
