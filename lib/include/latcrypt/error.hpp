#pragma once

#include <stdexcept>
#include <string>

#include "latcrypt/export.hpp"

namespace latcrypt {

/// Why a call failed. The values are the command line's exit codes.
enum class Cause {
  system = 1,       ///< A missing file, a full disk.
  request = 2,      ///< Wrong flags, schema, policy or value; a file of the wrong kind; a limit passed.
  denied = 3,       ///< The policy does not hold, or the file is for someone else.
  damaged = 4,      ///< A key, ciphertext or signature is damaged, cut short or forged.
  unavailable = 5,  ///< The back end or broker is not available.
  passphrase = 6,   ///< Wrong passphrase.
  authority = 7,    ///< The files belong to different authorities.
};

/// The library's one exception type: a cause, and one line that a user can act on.
class LATCRYPT_API Error : public std::runtime_error {
 public:
  Error(Cause cause, const std::string& message) : std::runtime_error(message), cause_(cause) {}

  [[nodiscard]] Cause cause() const noexcept { return cause_; }

 private:
  Cause cause_;
};

}  // namespace latcrypt
