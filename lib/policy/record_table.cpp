#include "policy/record_table.hpp"

#include <map>
#include <tuple>
#include <utility>

#include "policy/record.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

constexpr std::size_t kListedDefaults = 6;

std::string line_of(const table::Row& row) { return "line " + std::to_string(row.line); }

/// A column's name, with spaces for its no-break spaces.
std::string spaced(std::string_view field) {
  std::string name;
  for (field = trim(field); !field.empty();) {
    if (take_prefix(field, "\u00A0")) {
      name += ' ';
    } else {
      name += field.front();
      field.remove_prefix(1);
    }
  }
  return name;
}

/// An attribute's own name may hold a no-break space.
std::optional<std::size_t> attribute_of(const Schema& schema, std::string_view field) {
  const std::optional<std::size_t> index = schema.names().find(trim(field));
  return index ? index : schema.names().find(spaced(field));
}

/// A row, split at one separator, as it would serve for the header.
struct Candidate {
  table::Row row;
  char separator = ',';
  Names names;
  std::size_t matches = 0;
  const Attribute* missing = nullptr;

  Candidate(const Schema& schema, table::Row text, char split_at)
      : row(std::move(text)), separator(split_at) {
    row.fields = table::split(row.text, separator).value_or(std::vector<std::string>());
    for (const std::string& field : row.fields) {
      if (field.empty() || field.size() > kMaxSpellingBytes) continue;
      const std::optional<std::size_t> index = attribute_of(schema, field);
      names.add(index ? schema.attributes()[*index].name : std::string(trim(field)));
    }
    for (const Attribute& attribute : schema.attributes()) {
      const bool found = names.find(attribute.name).has_value();
      matches += found ? 1 : 0;
      if (!found && !attribute.default_codes && missing == nullptr) missing = &attribute;
    }
  }

  [[nodiscard]] bool complete() const { return matches > 0 && missing == nullptr; }
  [[nodiscard]] auto merit() const { return std::tuple(complete(), matches, row.fields.size()); }
};

// A row that no separator splits counts as having commas, which leaves `hr;legal` in one cell.
Candidate best_split(const Schema& schema, const table::Row& row) {
  Candidate best(schema, row, table::kSeparators.back());
  for (auto separator = table::kSeparators.rbegin() + 1; separator != table::kSeparators.rend();
       ++separator) {
    Candidate candidate(schema, row, *separator);
    if (candidate.merit() > best.merit()) best = std::move(candidate);
  }
  return best;
}

// "Weather | Seattle" may be a title, even where it names the only attribute. The next line tells.
bool heads_barred_rows(const Schema& schema, table::CsvReader& reader) {
  table::Row next;
  if (!reader.next_text(next)) return true;
  reader.put_back({&next, 1});
  return next.text.find(table::kBar) != std::string::npos && !best_split(schema, next).complete();
}

Codes read_cell(const Attribute& attribute, std::string_view cell, NumberCells& numbers) {
  if (cell.empty()) return omitted_value(attribute);
  if (attribute.type != Type::number) return read_value(attribute, cell);
  return read_value(attribute, about(attribute.name, [&] { return numbers.plain(cell, *attribute.scale); }));
}

/// What is the same in unit_price, Unit Price and unitPrice. _price is another name than price.
std::string letters_of(std::string_view name) {
  constexpr std::string_view kJoints = " \t\r\n_-";
  const std::string text = ascii_lower(to_nfc(spaced(name)));
  const std::size_t first = text.find_first_not_of(kJoints);
  const std::size_t last = text.find_last_not_of(kJoints);
  std::string letters;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (i < first || i > last || kJoints.find(text[i]) == std::string_view::npos) letters += text[i];
  }
  return letters;
}

[[noreturn]] void refuse_header(const table::Row& header, const std::string& name, const std::string& hint) {
  refuse(line_of(header) + ": the header has no column for the attribute " + shown(name) + hint);
}

}  // namespace

RecordTable::RecordTable(const Schema& schema, Source& source, Warn warn)
    : schema_(&schema), warn_(std::move(warn)), reader_(source) {
  find_header();
  bind_columns();
  refuse_respelt_columns();
  warn_of_defaults();
}

void RecordTable::find_header() {
  std::optional<Candidate> best;
  table::Row row;
  for (std::size_t titles = 0; titles <= table::kMaxTitleRows && reader_.next_text(row); ++titles) {
    Candidate candidate = best_split(*schema_, row);
    if (Candidate barred(*schema_, row, table::kBar);
        !candidate.complete() && barred.matches > 0 && barred.merit() > candidate.merit() &&
        (!barred.complete() || heads_barred_rows(*schema_, reader_))) {
      candidate = std::move(barred);
    }
    if (!best || candidate.merit() > best->merit()) best = std::move(candidate);
    if (best->complete()) {
      header_ = std::move(best->row);
      reader_.set_separator(best->separator);
      numbers_ = NumberCells(best->separator);
      doubts_ = RowDoubts(header_.fields.size(), best->separator);
      return;
    }
  }
  if (!best) refuse("the table is empty; it needs a header line that names its columns");
  const std::string& name = (best->missing != nullptr ? *best->missing : schema_->attributes().front()).name;
  if (best->matches > 0) refuse_header(best->row, name, best->names.suggestion(name));
  // A row that names no attribute may be a message that was to be encrypted, so its cells are not listed.
  refuse_header(best->row, name, best->names.suggestion(name, "; is the header line missing?"));
}

void RecordTable::bind_columns() {
  columns_.resize(schema_->attributes().size());
  for (std::size_t column = 0; column < header_.fields.size(); ++column) {
    const std::optional<std::size_t> index = attribute_of(*schema_, header_.fields[column]);
    if (!index) continue;
    if (columns_[*index]) {
      refuse(line_of(header_) + ": two columns are named " + shown(schema_->attributes()[*index].name));
    }
    columns_[*index] = column;
  }
}

// A default must not stand in for a column that is there, under the name as people write it.
void RecordTable::refuse_respelt_columns() const {
  std::map<std::string, std::string_view> unused;
  for (const std::string& field : header_.fields) {
    const std::string_view name = trim(field);
    if (!name.empty() && name.size() <= kMaxSpellingBytes && !attribute_of(*schema_, name))
      unused.emplace(letters_of(name), name);
  }
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const std::string& name = schema_->attributes()[i].name;
    const auto column = columns_[i] ? unused.end() : unused.find(letters_of(name));
    if (column != unused.end()) refuse_header(header_, name, "; did you mean " + shown(column->second) + "?");
  }
}

void RecordTable::warn_of_defaults() const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < columns_.size() && names.size() <= kListedDefaults; ++i) {
    if (!columns_[i])
      names.push_back(names.size() < kListedDefaults ? shown(schema_->attributes()[i].name) : "...");
  }
  if (names.empty()) return;
  warn_of(header_, "the header has no column for " + join(names, ", ") + ", so every row takes the default");
}

void RecordTable::warn_of(const table::Row& row, const std::string& doubt) const {
  if (warn_) warn_(line_of(row) + ": " + doubt);
}

WireValues RecordTable::values(const table::Row& row) {
  const auto refuse_width = [&](const std::string& remedy) {
    refuse(line_of(row) + ": the row ends at column " + std::to_string(row.fields.size()) +
           " and the header at " + std::to_string(header_.fields.size()) + "; " + remedy);
  };
  for (std::size_t column = header_.fields.size(); column < row.fields.size(); ++column) {
    if (!row.fields[column].empty()) refuse_width("put a cell that holds the separator in double quotes");
  }

  WireValues wires(schema_->wires());
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const Attribute& attribute = schema_->attributes()[i];
    const std::optional<std::size_t> column = columns_[i];
    if (!column) {
      attribute.store(omitted_value(attribute), wires);
      continue;
    }
    // A row that was cut short must not pass for one whose `restricted` is false.
    if (*column >= row.fields.size())
      refuse_width("it needs a cell for " + attribute.name + ", even if empty");
    try {
      attribute.store(read_cell(attribute, trim(row.fields[*column]), numbers_), wires);
    } catch (const Error& error) {
      refuse(line_of(row) + ", column " + std::to_string(*column + 1) + ": " + error.what());
    }
    if (const auto doubt = numbers_.take_doubt()) warn_of(row, *doubt);
  }
  for (const std::string& doubt : doubts_.of(row)) warn_of(row, doubt);
  return wires;
}

}  // namespace latcrypt::policy
