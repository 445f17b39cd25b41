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
  Error(Cause cause, const std::string& message, int system_code = 0)
      : std::runtime_error(message), cause_(cause), system_code_(system_code) {}

  [[nodiscard]] Cause cause() const noexcept { return cause_; }
  /// The errno behind the failure, or 0: EPIPE when the reader of a pipe has gone, EEXIST for a refused
  /// overwrite.
  [[nodiscard]] int system_code() const noexcept { return system_code_; }

 private:
  Cause cause_;
  int system_code_;
};

}  // namespace latcrypt
