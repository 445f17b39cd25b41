#include "archive/tree/labels.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/core.h>
#include "archive/tree/path_index.hpp"
#include "base/text.hpp"
#include "core/reading.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::api::tree {
namespace {

constexpr std::uint32_t kUnset = UINT32_MAX;

/// A scope holds what the rows say of the entries up to `end`.
struct Scope {
  std::uint32_t end = 0;
  /// Each value came from this row, counted from 1.
  std::vector<std::uint32_t> rows;
  std::vector<std::uint32_t> values;
};

}  // namespace

struct Labels::Match {
  Subtree subtree;
  std::uint32_t row;
};

Labels::Labels(const policy::Schema& schema, Source* table, const LabelFields& fields, policy::Warn warn)
    : schema_(schema),
      warn_(std::move(warn)),
      given_(policy::read_assignments(schema, fields.attributes, warn_)),
      allow_unmatched_(fields.allow_unmatched),
      needs_row_(table != nullptr && fields.attributes.empty()) {
  if (table == nullptr) return;
  name_ = table->name();
  table_ = about(name_, [&] {
    return read_labels(*table, {schema, given_, fields.quoted_lines},
                       [&](const std::string& warning) { warn_(named(name_, warning)); });
  });
}

std::vector<Labels::Match> Labels::match(const Entries& entries) const {
  std::vector<Match> matches;
  if (table_.rows.empty()) return matches;
  const PathIndex index(entries);
  for (std::uint32_t i = 0; i < table_.rows.size(); ++i) {
    const LabelRow& row = table_.rows[i];
    const std::string place = fmt::format("line {}", row.line);
    const Selection selection = at_place(place, [&] { return index.select(row.path); });
    if (!selection.warning.empty()) warn_(named(name_, place + ": " + selection.warning));
    if (selection.subtrees.empty()) {
      // A mistyped path would leave its files under whatever broader label they have.
      const std::string sentence = place + ": nothing in the tree matches " + shown(row.path);
      if (!allow_unmatched_) refuse(sentence + index.suggestion(row.path), Reason::unmatched_label);
      warn_(named(name_, sentence));
    }
    for (const Subtree& subtree : selection.subtrees) matches.push_back({subtree, i});
  }
  // An outer subtree comes before those within it.
  std::sort(matches.begin(), matches.end(), [](const Match& a, const Match& b) {
    return std::tie(a.subtree.first, b.subtree.end) < std::tie(b.subtree.first, a.subtree.end);
  });
  return matches;
}

policy::Record Labels::record_of(const Choice& choice) const {
  policy::Record record;
  for (std::size_t i = 0; i < choice.size(); ++i) {
    const std::optional<policy::AttributeValue>& given = given_[i];
    if (choice[i] != kUnset) {
      policy::store_value(schema_, i, table_.values[choice[i]].value, record);
    } else {
      policy::store_value(schema_, i, given ? *given : policy::omitted_value(schema_.attributes()[i]),
                          record);
    }
  }
  return record;
}

void Labels::apply(Entries& entries,
                   const std::function<std::uint32_t(const policy::Record&)>& envelope_for) const {
  const std::vector<Match> matches = about(name_, [&] { return match(entries); });
  std::map<Choice, std::uint32_t> envelopes;
  std::vector<Scope> scopes{{kUnset, Choice(given_.size()), Choice(given_.size(), kUnset)}};
  auto next = matches.begin();
  std::vector<bool> overridden(table_.rows.size());
  for (const Match& match : matches) overridden[match.row] = !table_.rows[match.row].cells.empty();
  std::vector<bool> left_unset(given_.size());
  for (std::uint32_t i = 0; i < entries.size(); ++i) {
    while (scopes.back().end <= i) scopes.pop_back();
    for (; next != matches.end() && next->subtree.first == i; ++next) {
      if (scopes.back().end != next->subtree.end) scopes.push_back(Scope(scopes.back()));
      Scope& scope = scopes.back();
      scope.end = next->subtree.end;
      for (const std::uint32_t value : table_.rows[next->row].cells) {
        const std::size_t attribute = table_.values[value].attribute;
        if (scope.rows[attribute] > next->row) continue;
        scope.rows[attribute] = next->row + 1;
        scope.values[attribute] = value;
      }
    }

    Entry& entry = entries[i];
    if (!entry.is_leaf()) continue;
    if (needs_row_ && scopes.size() == 1) {
      refuse(named(name_, "no row gives attributes to " + shown(entry.path)), Reason::unlabelled_file);
    }
    for (std::size_t attribute = 0; attribute < given_.size(); ++attribute) {
      const std::uint32_t row = scopes.back().rows[attribute];
      if (row == 0) left_unset[attribute] = true;
      if (row != 0) overridden[row - 1] = false;
    }
    const auto [known, is_new] = envelopes.try_emplace(scopes.back().values);
    if (is_new) {
      const Choice& choice = known->first;
      known->second =
          envelope_for(at_place(named(name_, shown(entry.path)), [&] { return record_of(choice); }));
    }
    entry.envelope = known->second;
  }
  warn_of_overrides(overridden, left_unset);
}

// Whoever puts the broadest row last, as in a list of routes, would leave a secret under that label.
void Labels::warn_of_overrides(const std::vector<bool>& overridden,
                               const std::vector<bool>& left_unset) const {
  if (const auto row = std::find(overridden.begin(), overridden.end(), true); row != overridden.end()) {
    warn_(named(name_, fmt::format("line {}: the row has no effect, since later rows override all of it",
                                   table_.rows[static_cast<std::size_t>(row - overridden.begin())].line)));
  }
  for (std::size_t i = 0; i < given_.size() && !table_.rows.empty(); ++i) {
    if (given_[i] && !left_unset[i])
      warn_(named(name_, "its rows override the given " + schema_.attributes()[i].name + " for every file"));
  }
}

}  // namespace latcrypt::api::tree
