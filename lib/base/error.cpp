#include "latcrypt/error.hpp"

#include "latcrypt/reason.hpp"

namespace latcrypt {

struct DetailedError::Details {
  Reason reason;
  std::string subject;
};

Reason Error::reason() const noexcept {
  const auto* detailed = dynamic_cast<const DetailedError*>(this);
  return detailed != nullptr ? detailed->details_->reason : Reason::other;
}

std::string Error::subject() const {
  const auto* detailed = dynamic_cast<const DetailedError*>(this);
  return detailed != nullptr ? detailed->details_->subject : std::string();
}

DetailedError::DetailedError(Cause cause, const std::string& message, Reason reason, int system_code)
    : Error(cause, message, system_code), details_(std::make_shared<Details>(Details{reason, {}})) {}

DetailedError::DetailedError(const Error& error)
    : Error(error), details_(std::make_shared<Details>(Details{error.reason(), error.subject()})) {}

DetailedError DetailedError::saying(const std::string& message) const {
  return DetailedError(cause(), message, reason(), system_code()).about(subject());
}

DetailedError DetailedError::about(const std::string& subject) const {
  DetailedError error = *this;
  error.details_ = std::make_shared<Details>(Details{reason(), subject});
  return error;
}

DetailedError DetailedError::under(const std::string& subject) const {
  return saying(subject + ": " + what()).about(subject);
}

}  // namespace latcrypt
