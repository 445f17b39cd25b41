#pragma once

#include <functional>
#include <string>

#include "file/container.hpp"
#include "latcrypt/policy.hpp"
#include "policy/policy.hpp"

namespace latcrypt::keypolicy {

/// The section "policy" of a user's key. It is for people: what the key opens does not depend on it.
class PolicyText {
 public:
  /// Throws Cause::request if the policy is too long when written out in full.
  explicit PolicyText(const Policy& policy);
  explicit PolicyText(file::Reader& reader);

  void write(file::Writer& writer) const;
  /// Throws Cause::damaged if the text compiles to a policy that `is_the_keys` rejects.
  void describe(const Schema& schema, const std::function<bool(const policy::Policy&)>& is_the_keys,
                file::Value& report) const;

 private:
  std::string text_;
};

}  // namespace latcrypt::keypolicy
