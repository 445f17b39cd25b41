#include "policy/cell_reader.hpp"

#include <algorithm>
#include <array>

#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

/// "Unknown" must not pass for false, or for an empty set, unless the schema says so.
AttributeValue unknown_value(const Attribute& attribute, std::string_view written) {
  if (attribute.optional || attribute.default_value || attribute.is_text()) return omitted_value(attribute);
  refuse_attribute(attribute.name, attribute.name + " has no value, as " + shown(written) +
                                       R"( marks a missing one; give it a "default" in the schema)" +
                                       (attribute.has_members() ? "" : R"(, or make it "optional")"));
}

bool learns_order(const Attribute& attribute) {
  return attribute.type == Type::date && attribute.order == DateOrder::unknown;
}

}  // namespace

bool marks_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 6> kMarks{"na", "n/a", "#n/a", "<na>", "nan", "null"};
  return cell.size() <= 4 && std::ranges::find(kMarks, ascii_lower(std::string(cell))) != kMarks.end();
}

void OrderEvidence::note(std::string_view cell) {
  const std::optional<YearLast> date = split_year_last(cell);
  const DateOrder order = date ? date->shown_order() : DateOrder::unknown;
  day_first |= order == DateOrder::dmy;
  month_first |= order == DateOrder::mdy;
}

DateOrder OrderEvidence::order() const {
  if (day_first == month_first) return DateOrder::unknown;
  return day_first ? DateOrder::dmy : DateOrder::mdy;
}

CellReader::CellReader(const Schema& schema, char separator)
    : schema_(&schema), numbers_(separator), dates_(schema.attributes().size()) {}

ParsedValue CellReader::read(std::size_t index, const Cell& cell) {
  const Attribute& attribute = schema_->attributes()[index];
  if (cell.kind == Cell::Kind::null) return {unknown_value(attribute, "null"), {}};
  if (cell.kind == Cell::Kind::list && attribute.has_members())
    return {read_members(attribute, cell.items), {}};
  if (cell.kind == Cell::Kind::list || cell.kind == Cell::Kind::nested) {
    refuse_attribute(
        attribute.name,
        attribute.name + (attribute.has_members() ? " takes an array of single values"
                                                  : " takes a single value, not an array or an object"));
  }

  const std::string_view text = trim(cell.text);
  if (text.empty()) return {omitted_value(attribute), {}};
  if (marks_missing(text) && !attribute.is_text() && !attribute.values.find(text))
    return {unknown_value(attribute, text), {}};
  if (learns_order(attribute))
    return read_value(attribute, about(attribute.name, [&] { return plain_date(dates_[index], text); }));
  if (attribute.type != Type::number) return read_value(attribute, text);
  // JSON groups no thousands.
  if (cell.kind == Cell::Kind::number) return {read_value(attribute, text).value, {}};
  return read_value(
      attribute, about(attribute.name, [&] { return numbers_.plain(text, number_range(*attribute.scale)); }));
}

bool CellReader::awaits_order(std::size_t index, std::string_view cell) const {
  const Attribute& attribute = schema_->attributes()[index];
  if (!learns_order(attribute) || has_evidence(index)) return false;
  const std::optional<YearLast> date = split_year_last(trim(cell));
  if (!date || !date->is_ambiguous()) return false;
  try {
    static_cast<void>(attribute.locate(trim(cell)));
    return false;
  } catch (const Error&) {
    return true;
  }
}

void CellReader::preview(std::size_t index, std::string_view cell) {
  if (learns_order(schema_->attributes()[index])) dates_[index].evidence.note(trim(cell));
}

std::string CellReader::plain_date(Dates& dates, std::string_view cell) {
  const std::optional<YearLast> date = split_year_last(cell);
  if (!date) return std::string(cell);
  dates.evidence.note(cell);
  const DateOrder shown_order = date->shown_order();
  if (dates.relied_on != DateOrder::unknown && shown_order != DateOrder::unknown &&
      shown_order != dates.relied_on) {
    refuse(shown(cell) +
           " has its day and month in another order than the dates before it, so those may be "
           R"(misread; write them all alike, and give the attribute an "order" in the schema)");
  }
  if (!date->is_ambiguous() || dates.evidence.order() == DateOrder::unknown) return std::string(cell);
  dates.relied_on = dates.evidence.order();
  return date->read_as(dates.relied_on);
}

}  // namespace latcrypt::policy
