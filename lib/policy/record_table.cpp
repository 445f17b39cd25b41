#include "policy/record_table.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>
#include "latcrypt/reason.hpp"
#include "policy/column_names.hpp"
#include "policy/record.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

constexpr std::size_t kListedDefaults = 6;
/// Trying a line as a record may throw, which is slow, so a long quoted cell has only some of its lines
/// tried.
constexpr std::size_t kTriedLines = 64;
constexpr std::size_t kMaxKnownRecords = 4096;
constexpr std::size_t kMaxFingerprintBytes = 256;

[[noreturn]] void refuse_given_column(const Attribute& attribute) {
  refuse_attribute(attribute.name,
                   attribute.name + " is given for every row, but the table has its own values for it");
}

std::size_t memory_of(const table::Row& row) {
  return row.before.size() + row.text.size() + row.fields.size() * sizeof(std::string);
}

/// Rows that give the same text here are the same record. The lengths keep texts from running together.
std::string fingerprint_of(const std::vector<const Cell*>& cells) {
  std::string all;
  const auto append = [&](const std::string& text) {
    all.append(std::to_string(text.size())).append(1, ':').append(text);
  };
  for (const Cell* cell : cells) {
    all.push_back(cell == nullptr ? '-' : static_cast<char>(cell->kind));
    if (cell == nullptr) continue;
    append(cell->text);
    std::ranges::for_each(cell->items, append);
  }
  return all;
}

bool spans_lines(const std::string& text) {
  return text.find('\n') != std::string::npos || text.find('\r') != std::string::npos;
}

}  // namespace

RecordTable::RecordTable(const Schema& schema, Source& source, Warn warn, const api::TableFields& settings)
    : schema_(&schema),
      warn_(std::move(warn)),
      quoted_lines_(settings.quoted_lines),
      given_(read_assignments(schema, settings.attributes, warn_)),
      false_if_absent_(settings.false_if_absent),
      reader_(source),
      cells_(schema, ','),
      seen_(given_.size()),
      lacked_(given_.size()) {
  if (settings.keep_bytes) reader_.keep_bytes();
  if (reader_.starts_as_json()) {
    json_.emplace(schema);
  } else {
    read_header();
  }
}

void RecordTable::read_header() {
  std::vector<bool> needed(given_.size());
  for (std::size_t i = 0; i < needed.size(); ++i)
    needed[i] = !given_[i] && !schema_->attributes()[i].default_value;
  auto unbound = std::count(given_.begin(), given_.end(), std::nullopt);
  for (const std::size_t index : false_if_absent_) {
    needed[index] = false;
    if (!given_[index]) --unbound;
  }
  const bool all_given = unbound == 0;
  shape_ = all_given ? table::guess_shape(reader_)
                     : table::find_shape(reader_, named_columns(schema_->names(), needed));
  cells_ = CellReader(*schema_, shape_.separator);
  row_warnings_ = table::RowWarnings(header().fields.size());
  bind_columns();
  settle_absent_bools([&](std::size_t index) { return columns_[index].has_value(); });
  refuse_respelt_columns();
  check_quoted_lines(header());
  warn_of_defaults();
}

void RecordTable::bind_columns() {
  columns_.resize(schema_->attributes().size());
  for (std::size_t column = 0; column < header().fields.size(); ++column) {
    const std::optional<std::size_t> index = find_column_name(schema_->names(), header().fields[column]);
    if (!index) continue;
    if (columns_[*index]) {
      const std::string& name = schema_->attributes()[*index].name;
      refuse_attribute(name, fmt::format("line {}: two columns are named {}", header().line, shown(name)));
    }
    if (given_[*index]) refuse_given_column(schema_->attributes()[*index]);
    columns_[*index] = column;
  }
}

void RecordTable::settle_absent_bools(const std::function<bool(std::size_t)>& is_present) {
  for (const std::size_t index : std::exchange(false_if_absent_, {})) {
    if (!given_[index] && !is_present(index)) given_[index] = omitted_value(schema_->attributes()[index]);
  }
}

// A default must not stand in for a column that is there, under another spelling or encoding of its name.
void RecordTable::refuse_respelt_columns() const {
  std::map<std::string, std::string_view> unused;
  for (const std::string& field : header().fields) {
    const std::string_view name = trim(field);
    if (!name.empty() && name.size() <= kMaxSpellingBytes && !find_column_name(schema_->names(), name))
      unused.emplace(outline_of(name), name);
  }
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const std::string& name = schema_->attributes()[i].name;
    if (columns_[i]) continue;
    if (!is_utf8(header().text)) refuse_header(header(), name, "");
    const auto column = unused.find(outline_of(name));
    if (column != unused.end())
      refuse_header(header(), name, "; did you mean " + shown(column->second) + "?");
  }
}

void RecordTable::warn_of_defaults() const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < columns_.size() && names.size() <= kListedDefaults; ++i) {
    if (!columns_[i] && !given_[i])
      names.push_back(names.size() < kListedDefaults ? shown(schema_->attributes()[i].name) : "...");
  }
  if (names.empty()) return;
  warn_of(header(), "the header has no column for " + join(names, ", ") + ", so every row takes the default");
}

void RecordTable::warn_of(const table::Row& row, const std::string& warning) const {
  if (warn_) warn_(fmt::format("line {}: {}", row.line, warning));
}

// Two stray quotes join the rows between them into one, which would give them all the same attributes.
void RecordTable::check_quoted_lines(const table::Row& row) {
  if (quoted_lines_ || !spans_lines(row.text)) return;
  const std::size_t width = header().fields.size();
  std::size_t lines = 0;
  std::size_t full_lines = 0;
  std::size_t tried = 0;
  // The header's own first line is no record, so it counts in advance.
  std::size_t records = &row == &header() ? 1 : 0;
  bool later_line_is_full = false;
  table::for_each_line(row, shape_.separator, [&](const table::Row& line) {
    const std::size_t cells = line.fields.size();
    const bool full = cells > 1 && (cells == width || cells == row.fields.size());
    later_line_is_full |= full && lines > 0;
    ++lines;
    full_lines += full ? 1 : 0;
    if (records < 2 && cells > 1 && (full || lines <= kTriedLines) && ++tried <= 2 * kTriedLines &&
        is_record(line))
      ++records;
  });
  // An attribute after the quoted cell is taken from the last line, even if the first holds a bad value for
  // it.
  const auto quoted =
      static_cast<std::size_t>(std::ranges::find_if(row.fields, spans_lines) - row.fields.begin());
  const bool attribute_follows =
      std::ranges::any_of(columns_, [&](const auto& column) { return column > quoted; });
  if (records > 1 || (attribute_follows && lines > 1 && full_lines == lines)) {
    throw DetailedError(
        Cause::request,
        fmt::format("line {}: a quoted cell takes in lines that each read as a row, so a quote may be astray",
                    row.line),
        Reason::quoted_lines);
  }
  if (later_line_is_full && !std::exchange(warned_of_quotes_, true)) {
    warn_of(row,
            "a quoted cell takes in lines that look like rows, and they get this row's attributes; is a "
            "quote astray?");
  }
}

bool RecordTable::is_record(const table::Row& line) const {
  try {
    // A date that could be read in either order does not save a line from being a record.
    CellReader cells(*schema_, shape_.separator);
    for (std::size_t i = 0; i < columns_.size(); ++i) cells.preview(i, "13/1/2000");
    static_cast<void>(encode(line, cells, {}));
    return true;
  } catch (const Error&) {
    return false;
  }
}

Record RecordTable::encode(const table::Row& row, CellReader& cells, const Warn& warn) const {
  const std::size_t width = header().fields.size();
  const auto refuse_width = [&](const std::string& remedy) {
    refuse(fmt::format("line {}: the row ends at column {} and the header at {}; {}", row.line,
                       row.fields.size(), width, remedy));
  };
  for (std::size_t column = width; column < row.fields.size(); ++column) {
    if (row.fields[column].empty()) continue;
    refuse_width(shape_.separator == table::kBlanks ? "separate the cells with commas if one holds a space"
                                                    : "put a cell that holds the separator in double quotes");
  }

  Record record;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const Attribute& attribute = schema_->attributes()[i];
    const std::optional<std::size_t> column = columns_[i];
    if (!column) {
      store_value(*schema_, i, given_[i] ? *given_[i] : omitted_value(attribute), record);
      continue;
    }
    // A row that was cut short must not pass for one whose `restricted` is false.
    if (*column >= row.fields.size())
      refuse_width("it needs a cell for " + attribute.name + ", even if empty");
    try {
      const auto [value, warning] = cells.read(i, {.text = row.fields[*column]});
      store_value(*schema_, i, value, record);
      if (warning && warn) warn(*warning);
    } catch (const Error& error) {
      throw DetailedError(error).saying(
          fmt::format("line {}, column {}: {}", row.line, *column + 1, error.what()));
    }
  }
  return record;
}

Record RecordTable::encode_json(const table::Row& row, const Warn& warn) {
  const std::vector<Member> members = read_members_of(row.text);
  const std::vector<const Cell*> cells = json_->cells_of(members);
  settle_absent_bools([&](std::size_t index) { return cells[index] != nullptr; });
  std::string fingerprint = fingerprint_of(cells);
  if (const auto known = known_.find(fingerprint); known != known_.end()) return known->second;

  Record record;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] == nullptr) {
      store_value(*schema_, i, given_[i] ? *given_[i] : absent_member(row, i), record);
      continue;
    }
    if (given_[i]) refuse_given_column(schema_->attributes()[i]);
    seen_[i] = true;
    settle_order(i, cells[i]->text);
    const auto [value, warning] = cells_.read(i, *cells[i]);
    store_value(*schema_, i, value, record);
    if (warning) warn(*warning);
  }
  if (known_.size() == kMaxKnownRecords) known_.clear();
  if (fingerprint.size() <= kMaxFingerprintBytes) known_.emplace(std::move(fingerprint), record);
  return record;
}

// A row that lacks `restricted` must not pass for one in which it is false.
AttributeValue RecordTable::absent_member(const table::Row& row, std::size_t index) {
  const Attribute& attribute = schema_->attributes()[index];
  if (!attribute.default_value && !attribute.optional && (!attribute.is_text() || attribute.required)) {
    refuse_attribute(
        attribute.name,
        "the row has no member " + shown(attribute.name) +
            R"(; to leave it out, give it a "default" in the schema)" +
            (attribute.has_members() || attribute.is_text() ? "" : R"(, or make it "optional")"));
  }
  if (attribute.default_value && !lacked_[index])
    warn_of(row, "the row has no member " + shown(attribute.name) +
                     ", so it takes the default, as will any other such");
  lacked_[index] = true;
  return omitted_value(attribute);
}

void RecordTable::warn_of_unseen_members() {
  for (std::size_t i = 0; i < seen_.size() && warn_; ++i) {
    const Attribute& attribute = schema_->attributes()[i];
    if (lacked_[i] && !seen_[i] && !attribute.default_value)
      warn_("no row has a member " + shown(attribute.name));
    seen_[i] = true;
  }
}

bool RecordTable::read_row(table::Row& row) { return json_ ? reader_.next_text(row) : reader_.next(row); }

bool RecordTable::next(table::Row& row) {
  if (!ahead_.empty()) {
    row = std::move(ahead_.front());
    ahead_.pop_front();
    bytes_ahead_ -= memory_of(row);
    return true;
  }
  if (failure_) std::rethrow_exception(failure_);
  if (end_) row = *end_;
  if (!end_ && read_row(row)) return true;
  warn_of_unseen_members();
  return false;
}

// In 4/2/2024 the day or the month may come first, which a later date such as 3/25/2024 tells.
void RecordTable::settle_order(std::size_t index, const std::string& date) {
  if (!cells_.awaits_order(index, date)) return;
  while (!end_ && !failure_ && ahead_.size() < kMaxRowsAhead && bytes_ahead_ < table::kMaxRowBytes &&
         !cells_.has_evidence(index)) {
    table::Row row;
    try {
      if (!read_row(row)) {
        end_ = std::move(row);
        return;
      }
    } catch (const Error&) {
      // The failure belongs to a later row, so it waits for its turn.
      failure_ = std::current_exception();
      return;
    }
    preview(row);
    bytes_ahead_ += memory_of(row);
    ahead_.push_back(std::move(row));
  }
}

void RecordTable::preview(const table::Row& row) {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const std::optional<std::size_t> column = columns_[i];
    if (column && *column < row.fields.size()) cells_.preview(i, row.fields[*column]);
  }
  if (!json_) return;
  try {
    const std::vector<Member> members = read_members_of(row.text);
    const std::vector<const Cell*> cells = json_->cells_of(members);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (cells[i] != nullptr) cells_.preview(i, cells[i]->text);
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): record() reports it in its turn.
  }
}

Record RecordTable::record(const table::Row& row) {
  const Warn warn = [&](const std::string& warning) {
    if (!std::exchange(warned_of_value_, true)) warn_of(row, warning);
  };
  if (json_) return at_place("line " + std::to_string(row.line), [&] { return encode_json(row, warn); });

  check_quoted_lines(row);
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const std::optional<std::size_t> column = columns_[i];
    if (column && *column < row.fields.size()) settle_order(i, row.fields[*column]);
  }
  Record record = encode(row, cells_, warn);
  for (const std::string& warning : row_warnings_.of(row)) warn_of(row, warning);
  return record;
}

WireValues RecordTable::values(const table::Row& row) {
  schema_->require_no_texts();
  return record(row).wires;
}

}  // namespace latcrypt::policy
