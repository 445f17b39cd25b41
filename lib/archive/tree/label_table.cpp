#include "archive/tree/label_table.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>
#include "base/text.hpp"
#include "latcrypt/reason.hpp"
#include "policy/cell_reader.hpp"
#include "policy/column_names.hpp"
#include "table/shape.hpp"

namespace latcrypt::api::tree {
namespace {

constexpr std::size_t kMaxLabelRows = std::size_t{1} << 22U;

class LabelReader {
 public:
  LabelReader(Source& source, const LabelFormat& format, const policy::Warn& warn)
      : format_(format), warn_(warn), reader_(source) {
    names_.add("path");
    for (std::size_t i = 0; i < format.schema.attributes().size(); ++i) {
      if (names_.add(format.schema.attributes()[i].name)) attribute_of_name_.push_back(i);
    }
  }

  LabelTable read() {
    if (reader_.starts_as_json()) {
      for (table::Row row; reader_.next_text(row);) at_line(row.line, [&] { add_json(row); });
    } else {
      read_header();
      for (table::Row row; reader_.next(row);) at_line(row.line, [&] { add_csv(row); });
    }
    read_values();
    return std::move(table_);
  }

 private:
  /// A column has the index of its name in `names_`, where 0 is the path.
  using Columns = std::vector<std::optional<std::size_t>>;
  struct Written {
    const policy::Cell* cell;
    std::size_t line;
  };

  static void at_line(std::size_t line, const std::function<void()>& action) {
    at_place(fmt::format("line {}", line), action);
  }

  void read_header() {
    std::vector<bool> needed(names_.list().size());
    needed.front() = true;
    table::NamedColumns wanted = policy::named_columns(names_, needed);
    wanted.refuse_nearest = [](const table::Row& row, const std::string& hint) {
      refuse(fmt::format("line {}: no header has a column named 'path'{}", row.line, hint));
    };
    shape_ = table::find_shape(reader_, wanted);
    at_line(shape_.header.line, [&] {
      check_quotes(shape_.header);
      if (!is_utf8(shape_.header.text)) refuse("the header is not UTF-8 text; save it as UTF-8");
      columns_ = bind(shape_.header.fields, shape_.header.line);
    });
  }

  Columns bind(const std::vector<std::string>& fields, std::size_t line) {
    Columns columns;
    std::vector<bool> present(names_.list().size());
    for (const std::string& field : fields) {
      const std::optional<std::size_t> name = columns.emplace_back(policy::find_column_name(names_, field));
      if (name && present[*name]) refuse("two columns are named " + shown(names_.list()[*name]));
      if (name) present[*name] = true;
    }
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (!columns[i] && !trim(fields[i]).empty() && ignored_.insert(fields[i]).second)
        check_ignored(trim(fields[i]), present, line);
    }
    return columns;
  }

  // A misspelt `restricted` must not leave every file unrestricted.
  void check_ignored(std::string_view field, const std::vector<bool>& present, std::size_t line) const {
    const std::string sentence =
        "the column " + shown(field.substr(0, policy::kMaxNameBytes)) + " is no attribute";
    const std::string outline = policy::outline_of(field.substr(0, policy::kMaxSpellingBytes));
    policy::Names absent;
    const std::string* unset = nullptr;
    for (std::size_t i = 1; i < present.size(); ++i) {
      if (present[i]) continue;
      const std::string& name = names_.list()[i];
      if (policy::outline_of(name) == outline) refuse(sentence + "; did you mean " + shown(name) + "?");
      absent.add(name);
      const std::size_t index = attribute_of_name_[i - 1];
      if (!format_.given[index] && !format_.schema.attributes()[index].default_value) unset = &name;
    }
    if (const std::string hint = absent.suggestion(field, ""); !hint.empty()) refuse(sentence + hint);
    // A row of JSON Lines need only have the members that it fills.
    if (unset != nullptr && !shape_.header.fields.empty())
      refuse(sentence + ", and " + shown(*unset) + " has no column; rename the one, or add the other");
    warn_(fmt::format("line {}: {}, and is ignored", line, sentence));
  }

  // Two stray quotes would swallow the rows between them, and with them their labels.
  void check_quotes(const table::Row& row) const {
    if (format_.quoted_lines || row.text.find_first_of("\r\n") == std::string::npos) return;
    std::size_t full_lines = 0;
    table::for_each_line(row, shape_.separator,
                         [&](const table::Row& line) { full_lines += line.fields.size() > 1 ? 1 : 0; });
    if (full_lines > 1)
      refuse("a quoted cell takes in lines that look like rows, so a quote may be astray",
             Reason::quoted_lines);
  }

  void add_csv(const table::Row& row) {
    check_quotes(row);
    LabelRow label{{}, row.line, {}};
    for (std::size_t i = 0; i < std::max(columns_.size(), row.fields.size()); ++i) {
      const std::optional<std::size_t> name = i < columns_.size() ? columns_[i] : std::nullopt;
      if (i >= row.fields.size()) {
        // A row that was cut short must not pass for one that leaves `restricted` as it was.
        if (name) refuse("the row needs a cell for " + shown(names_.list()[*name]) + ", even if empty");
      } else if (name) {
        fill(label, *name, {.text = row.fields[i]});
      } else if (!row.fields[i].empty() && (i >= columns_.size() || trim(shape_.header.fields[i]).empty())) {
        refuse(fmt::format("column {} has no name; put a cell that holds the separator in double quotes",
                           i + 1));
      }
    }
    add(std::move(label));
  }

  void add_json(const table::Row& row) {
    const std::vector<policy::Member> members = policy::read_members_of(row.text);
    std::vector<std::string> fields;
    fields.reserve(members.size());
    for (const policy::Member& member : members) fields.push_back(member.name);
    const Columns columns = bind(fields, row.line);
    LabelRow label{{}, row.line, {}};
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (const std::optional<std::size_t> name = columns[i]) fill(label, *name, members[i].cell);
    }
    add(std::move(label));
  }

  void fill(LabelRow& label, std::size_t name, const policy::Cell& cell) {
    using Kind = policy::Cell::Kind;
    if (name == 0) {
      if (cell.kind == Kind::text || cell.kind == Kind::number) label.path = cell.text;
      return;
    }
    if (cell.kind == Kind::text && trim(cell.text).empty()) return;
    const std::size_t attribute = attribute_of_name_[name - 1];
    const auto [known, is_new] =
        distinct_.try_emplace({attribute, cell}, static_cast<std::uint32_t>(written_.size()));
    if (is_new) {
      written_.push_back({&known->first.second, label.line});
      table_.values.push_back({attribute, {}});
    }
    label.cells.push_back(known->second);
  }

  void add(LabelRow label) {
    if (label.path.empty()) refuse("the row has no path; the whole tree is '.'");
    if (table_.rows.size() == kMaxLabelRows) refuse(fmt::format("the limit is {} rows", kMaxLabelRows));
    table_.rows.push_back(std::move(label));
  }

  // A later date may settle the order of an earlier one, so the cells are read only once all are known.
  void read_values() {
    policy::CellReader cells(format_.schema, shape_.separator);
    for (std::size_t i = 0; i < written_.size(); ++i)
      cells.preview(table_.values[i].attribute, written_[i].cell->text);
    for (std::size_t i = 0; i < written_.size(); ++i) {
      at_line(written_[i].line, [&] {
        policy::ParsedValue parsed = cells.read(table_.values[i].attribute, *written_[i].cell);
        if (parsed.warning) warn_(fmt::format("line {}: {}", written_[i].line, *parsed.warning));
        table_.values[i].value = std::move(parsed.value);
      });
    }
  }

  const LabelFormat& format_;
  const policy::Warn& warn_;
  table::CsvReader reader_;
  table::Shape shape_;
  policy::Names names_;
  std::vector<std::size_t> attribute_of_name_;
  Columns columns_;
  std::set<std::string> ignored_;
  std::map<std::pair<std::size_t, policy::Cell>, std::uint32_t> distinct_;
  std::vector<Written> written_;
  LabelTable table_;
};

}  // namespace

LabelTable read_labels(Source& source, const LabelFormat& format, const policy::Warn& warn) {
  return LabelReader(source, format, warn).read();
}

}  // namespace latcrypt::api::tree
