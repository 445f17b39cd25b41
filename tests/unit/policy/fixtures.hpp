#pragma once

#include <string>
#include <utility>
#include <vector>

#include "latcrypt/error.hpp"
#include "policy/policy.hpp"
#include "policy/record.hpp"
#include "policy/schema.hpp"

namespace latcrypt::test {

using Texts = std::vector<std::string>;
using Cases = std::vector<std::pair<std::string, std::string>>;

/// The message of the Cause::request that `action` throws, or else a text that no test expects.
template <class Action>
std::string refusal(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.cause() == Cause::request ? error.what() : "(another cause)";
  }
  return "(not refused)";
}

inline policy::Schema schema_of(const std::string& attributes) {
  return policy::Schema::parse("{\"attributes\": [" + attributes + "]}");
}

/// a0, a1, ...
inline Texts numbered(std::size_t count) {
  Texts names;
  for (std::size_t i = 0; i < count; ++i) names.push_back("a" + std::to_string(i));
  return names;
}

inline bool holds(const policy::Schema& schema, const std::string& text, const Texts& record) {
  return policy::Policy::compile(schema, text)
      .diagram.walk(policy::encode_attributes(schema, record))
      .accepted;
}

}  // namespace latcrypt::test
