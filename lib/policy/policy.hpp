#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policy/diagram.hpp"
#include "policy/schema.hpp"

namespace latcrypt::policy {

struct Policy {
  /// A record is admitted if `diagram.walk(values).accepted`.
  Diagram diagram;
  /// This shows how the text was understood: on one line, in the schema's spelling and fully parenthesised.
  std::string understood;
  /// A note names a part that may not mean what its writer expects, such as a comparison that never holds.
  std::vector<std::string> notes;
  /// A warning names a comparison whose numbers may be misread.
  std::vector<std::string> warnings;

  /// Says whether it holds for every record, also with values that a later extension of the schema adds.
  [[nodiscard]] bool always_holds() const { return diagram.root == kAccept; }

  /// Throws Cause::request if the text is wrong (with line and column), is too large, or can never hold.
  static Policy compile(const Schema& schema, std::string_view text);
};

}  // namespace latcrypt::policy
