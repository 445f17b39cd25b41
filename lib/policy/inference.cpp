#include "policy/inference.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include <fmt/core.h>
#include "policy/column_names.hpp"
#include "policy/column_profile.hpp"
#include "policy/schema_reader.hpp"
#include "policy/text.hpp"
#include "table/row_warnings.hpp"

namespace latcrypt::policy {
namespace {

/// Counting stops once the distinct cells and rows take about so much memory.
constexpr std::size_t kMaxCountedBytes = std::size_t{64} << 20;
/// An entry of a map or a set takes about so much more than its content.
constexpr std::size_t kEntryBytes = 128;

/// A row has the number of its cell in each column.
using Numbers = std::vector<std::uint32_t>;

struct SurveyedColumn {
  ColumnProfile profile;
  /// The distinct cells are numbered from 1. A row that lacks the column has 0.
  std::map<Cell, std::uint32_t> cells{};
  std::uint64_t rows = 0;
};

/// Takes in the rows of a table, and then proposes a schema.
class Survey {
 public:
  Survey(const api::InferenceFields& settings, const Warn& warn) : settings_(&settings), warn_(&warn) {
    for (const std::string& name : settings.columns) wanted_.add(attribute_name(trim(name)));
    for (const std::string& name : settings.text_columns) {
      texts_.add(attribute_name(trim(name)));
      if (!settings.columns.empty()) wanted_.add(texts_.list().back());
    }
  }

  void read(Source& source) {
    table::CsvReader reader(source);
    if (reader.starts_as_json()) {
      for (table::Row row; reader.next_text(row);)
        at_place(fmt::format("line {}", row.line), [&] { add_json(row); });
    } else {
      read_csv(reader);
    }
    if (rows_ == 0) refuse("the table has no rows below its header");
  }

  Inference propose() {
    std::vector<std::size_t> taken;
    std::vector<std::string> declarations;
    for (const std::size_t index : chosen_columns()) {
      ColumnProfile& profile = columns_[index].profile;
      const std::string& name = profile.name();
      if (const std::optional<std::string> obstacle = profile.obstacle()) {
        const std::string message =
            "the column " + shown(name) + " cannot be an attribute, since " + *obstacle;
        if (wanted_.find(name) || texts_.find(name)) refuse_attribute(name, message);
        (*warn_)(message);
        continue;
      }
      if (columns_[index].rows < rows_) profile.add_gap();
      declarations.push_back(profile.declaration(texts_.find(name).has_value()));
      taken.push_back(index);
    }
    if (taken.empty()) refuse("no column of the table can be an attribute");
    return count(schema_of(declarations), taken);
  }

 private:
  static Schema schema_of(const std::vector<std::string>& declarations) {
    return at_place("the proposed schema needs fewer columns",
                    [&] { return Schema::parse(R"({"attributes":[)" + join(declarations, ",\n") + "]}"); });
  }

  void read_csv(table::CsvReader& reader) {
    const std::vector<bool> needed(wanted_.list().size(), true);
    const table::Shape shape = needed.empty() ? table::guess_shape(reader)
                                              : table::find_shape(reader, named_columns(wanted_, needed));
    separator_ = shape.separator;
    std::vector<std::optional<std::size_t>> indices;
    for (const std::string& field : shape.header.fields) {
      const std::size_t known = columns_.size();
      indices.push_back(column_named(field));
      if (indices.back() && columns_.size() == known)
        refuse(fmt::format("line {}: two columns are named {}", shape.header.line, shown(field)));
    }
    // One unnamed column is often an index. More may come from a row of group titles above the names.
    if (needed.empty() && std::ranges::count(table::without_padding(shape.header.fields), "") > 1) {
      (*warn_)(
          fmt::format("line {}: the header leaves columns unnamed; if another line has the names, ask "
                      "for the columns by name",
                      shape.header.line));
    }
    table::RowWarnings warnings(indices.size());
    for (table::Row row; reader.next(row);) {
      const auto refuse_width = [&] {
        refuse(fmt::format("line {}: the row ends at column {} and the header at {}", row.line,
                           row.fields.size(), indices.size()));
      };
      Numbers numbers(columns_.size());
      for (std::size_t i = 0; i < std::max(indices.size(), row.fields.size()); ++i) {
        const std::optional<std::size_t> index = i < indices.size() ? indices[i] : std::nullopt;
        if (i >= row.fields.size() ? index.has_value() : i >= indices.size() && !row.fields[i].empty())
          refuse_width();
        if (index) numbers[*index] = add_cell(columns_[*index], {.text = row.fields[i]});
      }
      add_row(std::move(numbers));
      for (const std::string& warning : warnings.of(row))
        (*warn_)(fmt::format("line {}: {}", row.line, warning));
    }
  }

  void add_json(const table::Row& row) {
    Numbers numbers;
    for (const Member& member : read_members_of(row.text)) {
      const std::optional<std::size_t> index = column_named(member.name);
      if (!index) continue;
      numbers.resize(std::max(numbers.size(), *index + 1));
      if (numbers[*index] != 0) refuse("two members are named " + shown(member.name));
      numbers[*index] = add_cell(columns_[*index], member.cell);
    }
    add_row(std::move(numbers));
  }

  /// Returns the index of a column that is to be surveyed, which is added if it is new.
  std::optional<std::size_t> column_named(const std::string& field) {
    if (const auto known = find_column_name(names_, field)) return known;
    std::string name;
    if (const auto wanted = find_column_name(wanted_, field)) {
      name = wanted_.list()[*wanted];
    } else if (!wanted_.list().empty() || trim(field).empty()) {
      return std::nullopt;
    } else {
      try {
        name = attribute_name(trim(field));
      } catch (const Error& error) {
        if (!std::exchange(warned_of_name_, true))
          (*warn_)(std::string("a column is left out: ") + error.what());
        return std::nullopt;
      }
    }
    if (columns_.size() == kMaxInferredColumns)
      refuse(fmt::format("the table is over the limit of {} columns; name those that are to be attributes",
                         kMaxInferredColumns));
    names_.add(name);
    columns_.push_back({ColumnProfile(name, separator_, settings_->order)});
    return columns_.size() - 1;
  }

  std::uint32_t add_cell(SurveyedColumn& column, const Cell& cell) {
    ++column.rows;
    if (const auto known = column.cells.find(cell); known != column.cells.end()) return known->second;
    column.profile.add(cell);
    const auto number = static_cast<std::uint32_t>(column.cells.size() + 1);
    if (!counted_all_) return number;
    column.cells.emplace(cell, number);
    bytes_ += kEntryBytes + cell.text.size();
    for (const std::string& item : cell.items) bytes_ += sizeof(std::string) + item.size();
    return number;
  }

  void add_row(Numbers numbers) {
    ++rows_;
    const std::size_t size = kEntryBytes + numbers.size() * sizeof(std::uint32_t);
    if (counted_all_ && distinct_rows_.insert(std::move(numbers)).second) bytes_ += size;
    counted_all_ = bytes_ < kMaxCountedBytes;
  }

  /// The columns that were asked for keep that order.
  [[nodiscard]] std::vector<std::size_t> chosen_columns() const {
    const auto index_of = [&](const std::string& name) {
      const std::optional<std::size_t> index = names_.find(name);
      if (!index) refuse_attribute(name, "the table has no column " + shown(name) + names_.suggestion(name));
      return *index;
    };
    std::ranges::for_each(texts_.list(), index_of);
    std::vector<std::size_t> chosen;
    for (const std::string& name : (wanted_.list().empty() ? names_ : wanted_).list())
      chosen.push_back(index_of(name));
    return chosen;
  }

  /// Reads the distinct cells as a table's reader will, since 1.0 and 1, or Hr and hr, are one value.
  [[nodiscard]] Inference count(Schema schema, const std::vector<std::size_t>& taken) const {
    CellReader reader(schema, separator_);
    std::vector<std::vector<AttributeValue>> values;
    std::vector<std::size_t> distinct;
    for (std::size_t i = 0; i < taken.size(); ++i) {
      const SurveyedColumn& column = columns_[taken[i]];
      const Attribute& attribute = schema.attributes()[i];
      std::vector<AttributeValue>& read = values.emplace_back(column.cells.size() + 1);
      const bool lacked = column.rows < rows_;
      if (lacked) read[0] = omitted_value(attribute);
      for (const auto& [cell, number] : column.cells) read[number] = reader.read(i, cell).value;
      std::set<std::pair<Codes, std::string>> different;
      for (const AttributeValue& value : std::span(read).subspan(lacked ? 0 : 1))
        different.emplace(value.codes, ascii_lower(join(value.texts, ";")));
      distinct.push_back(different.size());
      const std::optional<std::string> warning = column.profile.warning();
      if (warning && (attribute.capacity > 0 || attribute.is_text()))
        (*warn_)("the column " + shown(attribute.name) + " " + *warning);
    }
    std::set<Record> records;
    for (const Numbers& numbers : distinct_rows_) {
      Record record;
      for (std::size_t i = 0; i < taken.size(); ++i)
        store_value(schema, i, values[i][taken[i] < numbers.size() ? numbers[taken[i]] : 0], record);
      records.insert(std::move(record));
    }
    return {std::move(schema), rows_, std::move(distinct), {records.begin(), records.end()}, counted_all_};
  }

  const api::InferenceFields* settings_;
  const Warn* warn_;
  Names wanted_;
  Names texts_;
  char separator_ = ',';
  bool warned_of_name_ = false;
  Names names_;
  std::vector<SurveyedColumn> columns_;
  std::set<Numbers> distinct_rows_;
  std::uint64_t rows_ = 0;
  std::size_t bytes_ = 0;
  bool counted_all_ = true;
};

}  // namespace

Inference infer(Source& table, const api::InferenceFields& settings, const Warn& warn) {
  Survey survey(settings, warn);
  survey.read(table);
  return survey.propose();
}

}  // namespace latcrypt::policy
