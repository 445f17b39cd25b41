#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "policy/json_row.hpp"
#include "policy/schema.hpp"

namespace latcrypt::policy {

/// Finds the attributes among the members of rows of JSON Lines. The schema must outlive it.
class JsonColumns {
 public:
  explicit JsonColumns(const Schema& schema);

  /// Returns each attribute's cell among the members, or null. Throws Cause::request if two members name one
  /// attribute, or if one that has none seems to be there under another spelling.
  std::vector<const Cell*> cells_of(const std::vector<Member>& members);

 private:
  struct Match {
    std::optional<std::size_t> attribute;
    bool respelt = false;
  };

  Match match(const std::string& name);

  const Schema* schema_;
  std::unordered_map<std::string, std::size_t> outlines_;
  /// Rows repeat their names, and matching one takes two normalisations.
  std::unordered_map<std::string, Match> matches_;
};

}  // namespace latcrypt::policy
