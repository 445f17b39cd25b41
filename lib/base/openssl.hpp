#pragma once

#include "latcrypt/error.hpp"

namespace latcrypt {

/// Throws Cause::system with the reasons in this thread's OpenSSL error queue, which it empties.
[[noreturn]] void openssl_failure();

/// Checks an OpenSSL call that returns 1 on success. Such calls fail only when OpenSSL is out of memory or
/// misconfigured.
inline void check_openssl(int status) {
  if (status != 1) openssl_failure();
}

}  // namespace latcrypt
