#include "base/openssl.hpp"

#include <openssl/err.h>

#include <string>

namespace latcrypt {

void openssl_failure() {
  std::string reasons;
  const char* detail = nullptr;
  while (const unsigned long code = ERR_get_error_all(nullptr, nullptr, nullptr, &detail, nullptr)) {
    const char* reason = ERR_reason_error_string(code);
    reasons += ": " + (reason != nullptr ? std::string(reason) : "error " + std::to_string(code));
    if (*detail != '\0') reasons.append(" (").append(detail).append(")");
  }
  throw Error(Cause::system, "OpenSSL failed" + reasons + "; check its configuration and the free memory");
}

}  // namespace latcrypt
