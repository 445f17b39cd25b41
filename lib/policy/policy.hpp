#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "policy/branch.hpp"
#include "policy/diagram.hpp"
#include "policy/record.hpp"
#include "policy/schema.hpp"

namespace latcrypt::policy {

struct Term;

struct Policy {
  /// This is the whole policy if no branch tests a text. Otherwise it rejects everything.
  Diagram diagram;
  /// The policy holds if a branch does. There is at least one. They are sorted by their tests, no two have
  /// the same tests, and none implies another.
  std::vector<Branch> branches;
  /// This shows how the text was understood: on one line, in the schema's spelling and fully parenthesised.
  std::string understood;
  /// A note names a part that may not mean what its writer expects, such as a comparison that never holds.
  std::vector<std::string> notes;
  /// A warning names a comparison whose numbers may be misread.
  std::vector<std::string> warnings;
  std::shared_ptr<const std::vector<Term>> tree;

  /// Says whether it holds for every record, also with values that a later extension of the schema adds.
  [[nodiscard]] bool always_holds() const { return diagram.root == kAccept; }

  /// The record may be of an older or a newer extension. A walk that needs a wire which it lacks rejects.
  [[nodiscard]] bool admits(const Record& record) const;

  /// Throws Cause::request if the text is wrong (with line and column), is too large, or can never hold.
  static Policy compile(const Schema& schema, std::string_view text);
  /// Returns this policy with `and not NAME` for each restricted attribute that is not among the `grants`.
  /// Throws Cause::request if a grant names no restricted attribute, or the result can never hold.
  [[nodiscard]] Policy restricted(const Schema& schema, std::span<const std::string> grants) const;
};

/// Returns the schema's spelling of a restricted attribute. Throws Cause::request if it has none so named.
const std::string& restricted_named(const Schema& schema, std::string_view name);

}  // namespace latcrypt::policy
