#pragma once

#include "latcrypt/error.hpp"

namespace latcrypt {

/// For OpenSSL calls that return 1 on success, and fail only when the library is out of memory or
/// misconfigured.
inline void check_openssl(int status) {
  if (status != 1) throw Error(Cause::system, "OpenSSL failed; check its configuration and the free memory");
}

}  // namespace latcrypt
