#pragma once

#include <compare>
#include <cstddef>
#include <string>
#include <vector>

#include "policy/diagram.hpp"

namespace latcrypt::policy {

/// A key of `kpabe-compact` has at most so many edges. A branch takes 22 or more of them for its holder.
inline constexpr std::size_t kMaxKeyEdges = 16384;
inline constexpr std::size_t kMaxBranches = kMaxKeyEdges / 22;

/// A test holds if the attribute has one of these texts.
struct TextTest {
  std::size_t attribute = 0;
  /// The texts are folded, sorted and distinct. A test of `tags` has exactly one.
  std::vector<std::string> any_of;

  auto operator<=>(const TextTest&) const = default;
};

/// A branch holds if all its tests do and its diagram accepts.
struct Branch {
  /// The tests are sorted and distinct. A `text` attribute has at most one.
  std::vector<TextTest> tests;
  /// The root is never kReject. It is kAccept if the tests alone decide.
  Diagram diagram;

  bool operator==(const Branch&) const = default;
};

}  // namespace latcrypt::policy
