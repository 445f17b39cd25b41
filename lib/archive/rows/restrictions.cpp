#include "archive/rows/restrictions.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "policy/column_names.hpp"

namespace latcrypt::archive {
namespace {

constexpr std::size_t kMostMatchesKept = 4096;

}  // namespace

Restrictions::Restrictions(const policy::Schema& schema, const api::SealFields& settings) : schema_(schema) {
  for (const auto& [name, given] : settings.restrictions) {
    const std::size_t index = schema.index_of(name);
    if (!schema.attributes()[index].restricted) {
      refuse(shown(name) +
             R"( cannot hide columns, since the schema does not make it a bool with "restricted": true)");
    }
    const std::string column(trim(given));
    if (column.empty() || column.size() > policy::kMaxNameBytes)
      refuse("a column that " + shown(name) + " hides needs a name of 1 to 256 bytes");
    if (policy::find_column_name(schema.names(), column))
      refuse("the column " + shown(column) + " is an attribute, which is public, so it cannot be hidden");

    auto known = std::ranges::find(attributes_, index);
    if (known == attributes_.end()) known = attributes_.insert(known, index);
    const auto group = static_cast<std::size_t>(known - attributes_.begin()) + 1;
    if (const auto earlier = hidden_.find(column)) {
      if (groups_[*earlier] == group) continue;
      refuse("the column " + shown(column) + " is hidden by two attributes; choose one");
    }
    hidden_.add(to_nfc(column));
    groups_.push_back(group);
    outlines_.push_back(policy::outline_of(column));
  }
  met_.resize(groups_.size());
}

std::size_t Restrictions::group_of(const std::string& column) {
  if (column.size() > policy::kMaxSpellingBytes) return 0;
  if (const auto known = matches_.find(column); known != matches_.end()) return known->second;
  if (matches_.size() == kMostMatchesKept) matches_.clear();
  return matches_[column] = match(column);
}

std::size_t Restrictions::match(const std::string& column) {
  if (const auto index = policy::find_column_name(hidden_, column)) {
    met_[*index] = true;
    return groups_[*index];
  }
  const auto alike = std::ranges::find(outlines_, policy::outline_of(column));
  if (alike == outlines_.end()) return 0;
  refuse("the column " + shown(column) + " is spelled nearly like " +
         shown(hidden_.list()[static_cast<std::size_t>(alike - outlines_.begin())]) +
         ", which is to be hidden; name it as it is spelled, or rename it");
}

void Restrictions::expect_all_met(const std::vector<std::string>& columns) const {
  const auto unmet = std::find(met_.begin(), met_.end(), false);
  if (unmet == met_.end()) return;
  const std::string& name = hidden_.list()[static_cast<std::size_t>(unmet - met_.begin())];
  policy::Names present;
  for (const std::string& column : columns) {
    if (!column.empty() && column.size() <= policy::kMaxNameBytes) present.add(column);
  }
  refuse("there is no column " + shown(name) + " to hide" + present.suggestion(name, ""));
}

policy::Record Restrictions::record_for(policy::Record row, std::size_t group) const {
  const policy::BitPosition at = schema_.attributes()[attributes_[group - 1]].position(0);
  row.wires[at.wire] |= static_cast<std::uint8_t>(1U << at.bit);
  return row;
}

}  // namespace latcrypt::archive
