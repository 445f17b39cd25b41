#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "archive/tree/entry.hpp"
#include "archive/tree/label_table.hpp"

namespace latcrypt::api::tree {

struct LabelFields {
  /// Every file has these attributes, as `name=value`, until a row overrides them.
  std::vector<std::string> attributes{};
  bool quoted_lines = false;
  bool allow_unmatched = false;
};

/// Labels give the leaves of a tree their attributes. Errors are Cause::request, and name the table.
class Labels {
 public:
  /// The table may be null. The schema must outlive the labels.
  Labels(const policy::Schema& schema, Source* table, const LabelFields& fields, policy::Warn warn);

  /// Sets each leaf's envelope to what `envelope_for` makes of its record. A record may be passed twice.
  void apply(Entries& entries, const std::function<std::uint32_t(const policy::Record&)>& envelope_for) const;

 private:
  struct Match;
  /// This has for each attribute the value of the last row that fills it, or kUnset.
  using Choice = std::vector<std::uint32_t>;

  [[nodiscard]] std::vector<Match> match(const Entries& entries) const;
  [[nodiscard]] policy::Record record_of(const Choice& choice) const;
  /// The first has a flag for each row, and the second says of each attribute that some leaf has no row for
  /// it.
  void warn_of_overrides(const std::vector<bool>& overridden, const std::vector<bool>& left_unset) const;

  const policy::Schema& schema_;
  policy::Warn warn_;
  std::vector<std::optional<policy::AttributeValue>> given_;
  bool allow_unmatched_;
  /// A leaf that no row covers is refused, unless attributes were given for all or there is no table.
  bool needs_row_;
  std::string name_;
  LabelTable table_;
};

}  // namespace latcrypt::api::tree
