#include "policy/record_table.hpp"

#include <map>
#include <utility>

#include <fmt/core.h>
#include <algorithm>
#include "latcrypt/reason.hpp"
#include "policy/record.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

constexpr std::size_t kListedDefaults = 6;
/// Trying a line as a record may throw, which is slow, so a long quoted cell has only some of its lines
/// tried.
constexpr std::size_t kTriedLines = 64;

/// Returns a column's name, with spaces for its no-break spaces.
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

/// Returns the names in a row, each in the schema's spelling if it is an attribute's.
Names names_in(const Schema& schema, const std::vector<std::string>& fields) {
  Names names;
  for (const std::string& field : fields) {
    if (field.empty() || field.size() > kMaxSpellingBytes) continue;
    const std::optional<std::size_t> index = attribute_of(schema, field);
    names.add(index ? schema.attributes()[*index].name : std::string(trim(field)));
  }
  return names;
}

/// Returns the first attribute that needs a column, and has none among `names`.
const Attribute* first_missing(const Schema& schema, const Names& names) {
  for (const Attribute& attribute : schema.attributes()) {
    if (!attribute.default_value && !names.find(attribute.name)) return &attribute;
  }
  return nullptr;
}

table::HeaderMatch match_header(const Schema& schema, const Names& names) {
  const auto count = std::ranges::count_if(
      schema.attributes(), [&](const Attribute& each) { return names.find(each.name).has_value(); });
  return {count > 0 && first_missing(schema, names) == nullptr, static_cast<std::size_t>(count)};
}

ParsedValue read_cell(const Attribute& attribute, std::string_view cell, table::NumberCells& numbers) {
  if (cell.empty()) return {omitted_value(attribute), {}};
  if (attribute.type != Type::number) return read_value(attribute, cell);
  return read_value(
      attribute, about(attribute.name, [&] { return numbers.plain(cell, number_range(*attribute.scale)); }));
}

/// Returns what is the same in unit_price, Unit Price and unitPrice. _price is another name than price.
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

/// A wrong encoding changes only what is not ASCII, so this writes one ? for each run of that. It leaves a
/// name that is mostly in another script as it is, since all such names would look alike.
std::string ascii_outline(const std::string& letters) {
  std::string outline;
  for (const char c : letters) {
    const char kept = static_cast<unsigned char>(c) < 0x80 ? c : '?';
    if (kept != '?' || !outline.ends_with('?')) outline += kept;
  }
  return std::ssize(outline) > 3 * std::ranges::count(outline, '?') ? outline : letters;
}

[[noreturn]] void refuse_header(const table::Row& header, const std::string& name, const std::string& hint) {
  refuse_attribute(
      name, fmt::format("line {}: the header has no column for the attribute {}{}", header.line, shown(name),
                        is_utf8(header.text) ? hint : ", and is not UTF-8 text; save it as UTF-8"));
}

table::NamedColumns named_columns(const Schema& schema) {
  const auto refuse_nearest = [&schema](const table::Row& row, const std::string& limit) {
    const Names names = names_in(schema, row.fields);
    const Attribute* missing = first_missing(schema, names);
    const std::string& name = (missing != nullptr ? *missing : schema.attributes().front()).name;
    if (match_header(schema, names).names > 0) refuse_header(row, name, names.suggestion(name));
    // A row that names no attribute may be a message that was to be encrypted, so its cells are not listed.
    refuse_header(row, name, names.suggestion(name, limit + "; is the header line missing?"));
  };
  return {[&schema](const auto& fields) { return match_header(schema, names_in(schema, fields)); },
          refuse_nearest};
}

bool spans_lines(const std::string& text) {
  return text.find('\n') != std::string::npos || text.find('\r') != std::string::npos;
}

}  // namespace

RecordTable::RecordTable(const Schema& schema, Source& source, Warn warn, const api::TableFields& settings)
    : schema_(&schema),
      warn_(std::move(warn)),
      quoted_lines_(settings.quoted_lines),
      reader_(source),
      shape_(table::find_shape(reader_, named_columns(schema))),
      numbers_(shape_.separator),
      row_warnings_(header().fields.size()) {
  bind_columns();
  refuse_respelt_columns();
  check_quoted_lines(header());
  warn_of_defaults();
}

void RecordTable::bind_columns() {
  columns_.resize(schema_->attributes().size());
  for (std::size_t column = 0; column < header().fields.size(); ++column) {
    const std::optional<std::size_t> index = attribute_of(*schema_, header().fields[column]);
    if (!index) continue;
    if (columns_[*index]) {
      const std::string& name = schema_->attributes()[*index].name;
      refuse_attribute(name, fmt::format("line {}: two columns are named {}", header().line, shown(name)));
    }
    columns_[*index] = column;
  }
}

// A default must not stand in for a column that is there, under another spelling or encoding of its name.
void RecordTable::refuse_respelt_columns() const {
  std::map<std::string, std::string_view> unused;
  for (const std::string& field : header().fields) {
    const std::string_view name = trim(field);
    if (!name.empty() && name.size() <= kMaxSpellingBytes && !attribute_of(*schema_, name))
      unused.emplace(ascii_outline(letters_of(name)), name);
  }
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const std::string& name = schema_->attributes()[i].name;
    if (columns_[i]) continue;
    if (!is_utf8(header().text)) refuse_header(header(), name, "");
    const auto column = unused.find(ascii_outline(letters_of(name)));
    if (column != unused.end())
      refuse_header(header(), name, "; did you mean " + shown(column->second) + "?");
  }
}

void RecordTable::warn_of_defaults() const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < columns_.size() && names.size() <= kListedDefaults; ++i) {
    if (!columns_[i])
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
    table::NumberCells numbers(shape_.separator);
    static_cast<void>(encode(line, numbers, {}));
    return true;
  } catch (const Error&) {
    return false;
  }
}

Record RecordTable::encode(const table::Row& row, table::NumberCells& numbers, const Warn& warn) const {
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
      store_value(*schema_, i, omitted_value(attribute), record);
      continue;
    }
    // A row that was cut short must not pass for one whose `restricted` is false.
    if (*column >= row.fields.size())
      refuse_width("it needs a cell for " + attribute.name + ", even if empty");
    try {
      const auto [value, warning] = read_cell(attribute, trim(row.fields[*column]), numbers);
      store_value(*schema_, i, value, record);
      if (warning && warn) warn(*warning);
    } catch (const Error& error) {
      throw DetailedError(error).saying(
          fmt::format("line {}, column {}: {}", row.line, *column + 1, error.what()));
    }
  }
  return record;
}

Record RecordTable::record(const table::Row& row) {
  check_quoted_lines(row);
  Record record = encode(row, numbers_, [&](const std::string& warning) {
    if (!std::exchange(warned_of_value_, true)) warn_of(row, warning);
  });
  for (const std::string& warning : row_warnings_.of(row)) warn_of(row, warning);
  return record;
}

WireValues RecordTable::values(const table::Row& row) {
  schema_->require_no_texts();
  return record(row).wires;
}

}  // namespace latcrypt::policy
