#include "policy/json_columns.hpp"

#include <utility>

#include "policy/column_names.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {

JsonColumns::JsonColumns(const Schema& schema) : schema_(&schema) {
  for (std::size_t i = 0; i < schema.attributes().size(); ++i)
    outlines_.emplace(outline_of(schema.attributes()[i].name), i);
}

std::vector<const Cell*> JsonColumns::cells_of(const std::vector<Member>& members) {
  std::vector<const Cell*> cells(schema_->attributes().size());
  std::vector<const std::string*> respelt(cells.size());
  for (const Member& member : members) {
    const auto [index, is_respelt] = match(member.name);
    if (!index) continue;
    const std::string& name = schema_->attributes()[*index].name;
    if (is_respelt) {
      respelt[*index] = &member.name;
    } else if (std::exchange(cells[*index], &member.cell) != nullptr) {
      refuse_attribute(name, "two members are named " + shown(name));
    }
  }
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string& name = schema_->attributes()[i].name;
    if (cells[i] == nullptr && respelt[i] != nullptr)
      refuse_attribute(name,
                       "the row has no member " + shown(name) + "; did you mean " + shown(*respelt[i]) + "?");
  }
  return cells;
}

JsonColumns::Match JsonColumns::match(const std::string& name) {
  constexpr std::size_t kMaxRemembered = 8192;
  if (name.size() > kMaxSpellingBytes) return {};
  if (const auto known = matches_.find(name); known != matches_.end()) return known->second;
  Match found{find_column_name(schema_->names(), name)};
  if (const auto similar = outlines_.find(outline_of(name)); !found.attribute && similar != outlines_.end())
    found = {similar->second, true};
  if (matches_.size() == kMaxRemembered) matches_.clear();
  return matches_[name] = found;
}

}  // namespace latcrypt::policy
