#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

#include "archive/container/settings.hpp"
#include "policy/record.hpp"

namespace latcrypt::archive {

/// Sorts a table's columns into groups. Group 0 is open to every reader of a row, and each further one is
/// hidden by one restricted attribute. Errors are Cause::request. The schema must outlive it.
class Restrictions {
 public:
  Restrictions(const policy::Schema& schema, const api::SealFields& settings);

  /// Returns the index of each further group's attribute.
  [[nodiscard]] const std::vector<std::size_t>& attributes() const { return attributes_; }
  [[nodiscard]] std::size_t groups() const { return attributes_.size() + 1; }

  /// Throws for a name that is another spelling of a hidden column's, which must not pass for an open one.
  std::size_t group_of(const std::string& column);
  /// Throws if group_of() has not met some hidden column. `columns` are the table's, for a suggestion.
  void expect_all_met(const std::vector<std::string>& columns) const;

  /// Returns the attributes under which a row's cells of a further group are sealed.
  [[nodiscard]] policy::Record record_for(policy::Record row, std::size_t group) const;

 private:
  [[nodiscard]] std::size_t match(const std::string& column);

  const policy::Schema& schema_;
  std::vector<std::size_t> attributes_;
  policy::Names hidden_;
  /// These three have an entry for each hidden column.
  std::vector<std::size_t> groups_;
  std::vector<std::string> outlines_;
  std::vector<bool> met_;
  /// Rows of JSON repeat their names, and matching one takes two normalisations.
  std::unordered_map<std::string, std::size_t> matches_;
};

}  // namespace latcrypt::archive
