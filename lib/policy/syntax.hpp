#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/branch.hpp"
#include "policy/schema.hpp"

namespace latcrypt::policy {

inline constexpr std::size_t kMaxPolicyBytes = std::size_t{1} << 20;
inline constexpr std::size_t kMaxNesting = 1000;

/// An interval has the codes from `low` to `high`, both included.
struct Interval {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  bool operator==(const Interval&) const = default;
};

/// Returns the codes up to `top` that rising, disjoint intervals leave out.
std::vector<Interval> complement(const std::vector<Interval>& intervals, std::uint64_t top);

/// A comparison tests one attribute.
struct Comparison {
  std::size_t attribute = 0;
  /// These codes pass. They are rising and disjoint, up to the attribute's top. A set has the one member
  /// asked for.
  std::vector<Interval> codes;
  /// The text is in the schema's spelling.
  std::string text;
  /// The warning reports the first sign that its writer grouped thousands.
  std::optional<std::string> warning;
  /// A test of a text or tags has no codes, and holds for any of these folded texts.
  std::vector<std::string> texts;
  /// It is `is missing` or `is not missing`. Any other test of a missing value is unknown, as is its
  /// negation.
  bool asks_missing = false;
};

struct Term {
  enum class Kind : std::uint8_t { comparison, negation, all, any, at_least };

  Kind kind = Kind::comparison;
  Comparison comparison;
  /// The operands are indices of earlier terms.
  std::vector<std::size_t> operands;
  /// This is the K of `K of (...)`.
  std::size_t count = 0;
};

/// A syntax tree has its names resolved. Operands precede their term and the root is last, so that no walk
/// needs recursion.
using Tree = std::vector<Term>;

/// Throws Cause::request, starting with the line and column.
Tree parse(const Schema& schema, std::string_view text);

/// Returns a policy with the same meaning that leaves nothing to precedence.
std::string print(const Tree& tree);

/// Returns the branches, sorted by their tests, or none if the policy never holds. Throws Cause::request if
/// they pass a limit.
std::vector<Branch> compile(const Schema& schema, const Tree& tree);

/// Returns the one canonical diagram of branches that test no text, and otherwise one that rejects.
Diagram sole_diagram(const std::vector<Branch>& branches);

}  // namespace latcrypt::policy
