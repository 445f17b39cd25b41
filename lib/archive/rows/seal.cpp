#include <utility>

#include "archive/rows/fragment.hpp"
#include "archive/rows/restrictions.hpp"
#include "archive/rows/row_sorter.hpp"
#include "archive/rows/table.hpp"
#include "base/text.hpp"
#include "core/policy.hpp"
#include "policy/json_row.hpp"

namespace latcrypt::archive {
namespace {

/// Turns the lines of a table into items.
class LineWriter {
 public:
  virtual ~LineWriter() = default;
  virtual void add_row(const table::Row& row, EnvelopeId envelope) = 0;
  /// `rest` is what follows the last row. It goes with that row, as other empty rows go with the next.
  virtual void finish(const std::string& rest, EnvelopeId last) = 0;
};

class WholeLines final : public LineWriter {
 public:
  WholeLines(const policy::RecordTable& table, Writer& out) : table_(table), out_(out) {}

  void add_row(const table::Row& row, EnvelopeId envelope) override {
    // Envelopes are numbered in the order in which rows first need them.
    if (envelope == headers_ && !table_.is_json_lines()) {
      add(ItemType::header, table_.header(), envelope);
      ++headers_;
    }
    add(ItemType::row, row, envelope);
  }

  void finish(const std::string& rest, EnvelopeId last) override {
    table::Row row;
    row.before = rest;
    if (!rest.empty()) add(ItemType::row, row, last);
  }

 private:
  void add(ItemType type, const table::Row& row, EnvelopeId envelope) {
    const auto first = static_cast<std::uint8_t>(type);
    out_.begin(envelope);
    out_.write({&first, 1});
    if (!row.before.empty()) out_.write(bytes_of(row.before));
    out_.write(bytes_of(row.text));
    out_.write(bytes_of(row.end));
  }

  const policy::RecordTable& table_;
  Writer& out_;
  EnvelopeId headers_ = 0;
};

class SplitLines final : public LineWriter {
 public:
  SplitLines(const policy::RecordTable& table, const RowSorter& sorter, Restrictions& restrictions,
             Writer& out)
      : table_(table), sorter_(sorter), restrictions_(restrictions), out_(out) {
    if (table.is_json_lines()) return;
    if (table.separator() == table::kBlanks)
      refuse("columns can be hidden only if commas, semicolons, tabs or bars separate them");
    for (const std::string& name : table.header().fields) groups_.push_back(restrictions.group_of(name));
    restrictions.expect_all_met(table.header().fields);
    named_columns_ = groups_.size();
    while (named_columns_ > 0 && table.header().fields[named_columns_ - 1].empty()) --named_columns_;
  }

  void add_row(const table::Row& row, EnvelopeId envelope) override {
    if (envelopes_.size() <= envelope) envelopes_.resize(envelope + 1);
    if (table_.is_json_lines()) return add_object(row, envelope);
    if (envelopes_[envelope].empty()) add_cells(ItemType::header_fragment, table_.header(), envelope);
    expect_aligned(row);
    add_cells(ItemType::row_fragment, row, envelope);
  }

  void finish(const std::string& rest, EnvelopeId last) override {
    restrictions_.expect_all_met({});
    if (rest.empty()) return;
    out_.begin(last);
    out_.write(Fragment{.type = fragment_.type, .line = fragment_.line + 1, .tail = rest}.encode(item_));
  }

 private:
  // Some programs end every row with a separator, so the first row sets the width.
  void expect_aligned(const table::Row& row) {
    if (width_ == 0) width_ = row.fields.size();
    const bool is_short = row.fields.size() < named_columns_;
    if (!is_short && row.fields.size() == width_) return;
    refuse("line " + std::to_string(row.line) + ": the row has " + std::to_string(row.fields.size()) +
           " cells, but the " + (is_short ? "header " : "first row ") +
           std::to_string(is_short ? named_columns_ : width_) +
           "; a stray or missing separator would shift a hidden value into an open column");
  }

  void add_cells(ItemType type, const table::Row& row, EnvelopeId envelope) {
    cells_ = table::written_cells(row, table_.separator());
    fragment_.separator = table_.separator();
    add_fragments(type, envelope, row.before, "", row.end);
  }

  // A member takes in the blanks around it, up to the comma or the brace.
  void add_object(const table::Row& row, EnvelopeId envelope) {
    const std::string_view text = row.text;
    const std::size_t close = text.rfind('}');
    std::size_t start = text.find('{') + 1;
    const std::string head = row.before + row.text.substr(0, start);
    cells_.clear();
    groups_.clear();
    for (const policy::Member& member : policy::read_members_of(text)) {
      const auto value_end = static_cast<std::size_t>(member.written_value.end() - text.begin());
      const std::size_t end = std::min(text.find(',', value_end), close);
      cells_.push_back(text.substr(start, end - start));
      groups_.push_back(
          at_place("line " + std::to_string(row.line), [&] { return restrictions_.group_of(member.name); }));
      start = end + 1;
    }
    add_fragments(ItemType::object_fragment, envelope, head, "{",
                  row.text.substr(cells_.empty() ? start : close) + row.end);
  }

  void add_fragments(ItemType type, EnvelopeId envelope, std::string_view head, std::string_view bare_head,
                     std::string_view tail) {
    fragment_.type = type;
    fragment_.width = cells_.size();
    fragment_.tail = tail;
    ++fragment_.line;
    for (std::size_t group = 0; group < restrictions_.groups(); ++group) {
      fragment_.head = group == 0 ? head : bare_head;
      fragment_.cells.clear();
      for (std::size_t column = 0; column < cells_.size(); ++column) {
        if ((column < groups_.size() ? groups_[column] : 0) == group)
          fragment_.cells.push_back({column, cells_[column]});
      }
      if (group > 0 && fragment_.cells.empty()) continue;
      out_.begin(envelope_of(envelope, group));
      out_.write(fragment_.encode(item_));
    }
  }

  EnvelopeId envelope_of(EnvelopeId row, std::size_t group) {
    if (group == 0) return row;
    std::vector<EnvelopeId>& known = envelopes_[row];
    known.resize(restrictions_.groups(), kUnknown);
    if (known[group] == kUnknown)
      known[group] = out_.envelope_for(restrictions_.record_for(sorter_.record_of(row), group));
    return known[group];
  }

  static constexpr EnvelopeId kUnknown = UINT32_MAX;

  const policy::RecordTable& table_;
  const RowSorter& sorter_;
  Restrictions& restrictions_;
  Writer& out_;
  /// This has each column's group, or each member's in the current object.
  std::vector<std::size_t> groups_;
  /// A row's envelope has here the envelopes of its further groups.
  std::vector<std::vector<EnvelopeId>> envelopes_;
  std::vector<std::string_view> cells_;
  Fragment fragment_;
  SecretBytes item_;
  std::size_t named_columns_ = 0;
  std::size_t width_ = 0;
};

}  // namespace

std::uint64_t seal_rows(api::Engine& engine, const Schema& schema, const api::SealFields& settings,
                        Source& table, Writer& out) {
  const policy::Schema& attributes = schema.state().schema;
  Restrictions restrictions(attributes, settings);
  // Wrong attributes are refused here, where the error does not name the table.
  policy::read_assignments(attributes, settings.attributes, {});
  const policy::Warn warn = [&](const std::string& warning) {
    engine.log(LogLevel::warning, api::named(table.name(), warning));
  };
  return api::about(table.name(), [&] {
    api::WatchedSource watched(engine, "encrypting", table);
    policy::RecordTable rows(attributes, watched, warn,
                             {.quoted_lines = settings.quoted_lines,
                              .attributes = settings.attributes,
                              .false_if_absent = restrictions.attributes(),
                              .keep_bytes = true});
    RowSorter sorter(attributes, rows, out);
    std::unique_ptr<LineWriter> lines = std::make_unique<WholeLines>(rows, out);
    if (restrictions.groups() > 1) lines = std::make_unique<SplitLines>(rows, sorter, restrictions, out);

    std::uint64_t count = 0;
    EnvelopeId envelope = 0;
    table::Row row;
    for (; rows.next(row); ++count) {
      envelope = sorter.envelope_of(row);
      lines->add_row(row, envelope);
    }
    if (count == 0) refuse("the table has no rows, so no key could open it");
    lines->finish(row.before, envelope);
    out.finish();
    return count;
  });
}

}  // namespace latcrypt::archive
