#pragma once

#include <memory>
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

/// The values are in latcrypt/reason.hpp.
enum class Reason;

/// The one exception type to catch: a cause, and one line that a user can act on. Catch it by reference, as a
/// copy has no reason and no subject.
class LATCRYPT_API Error : public std::runtime_error {
 public:
  Error(Cause cause, const std::string& message, int system_code = 0)
      : std::runtime_error(message), cause_(cause), system_code_(system_code) {}

  [[nodiscard]] Cause cause() const noexcept { return cause_; }
  /// The errno behind the failure, or 0: EPIPE when the reader of a pipe has gone, EEXIST for a refused
  /// overwrite.
  [[nodiscard]] int system_code() const noexcept { return system_code_; }
  [[nodiscard]] Reason reason() const noexcept;
  /// What the message is about: a file, as Source::name() gives it, or else an attribute. It may be empty.
  [[nodiscard]] std::string subject() const;

 private:
  Cause cause_;
  int system_code_;
};

/// How an Error with a reason or a subject is made. The fields are not in Error, because programs that are
/// already compiled know its size.
class LATCRYPT_API DetailedError final : public Error {
 public:
  DetailedError(Cause cause, const std::string& message, Reason reason, int system_code = 0);
  /// Keeps the reason and the subject of `error`.
  explicit DetailedError(const Error& error);

  /// The same error with another message, or another subject.
  [[nodiscard]] DetailedError saying(const std::string& message) const;
  [[nodiscard]] DetailedError about(const std::string& subject) const;
  /// The same error about `subject`, whose message starts with "SUBJECT: ".
  [[nodiscard]] DetailedError under(const std::string& subject) const;

 private:
  friend class Error;
  struct Details;
  std::shared_ptr<const Details> details_;
};

}  // namespace latcrypt
