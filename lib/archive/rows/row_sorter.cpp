#include "archive/rows/row_sorter.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "policy/column_names.hpp"

namespace latcrypt::archive {
namespace {

/// Values that are rounded into bands give many keys for one envelope, so the cache is bounded.
constexpr std::size_t kMostKnownBytes = std::size_t{8} << 20U;
constexpr std::size_t kBytesPerEntry = 96;

}  // namespace

RowSorter::RowSorter(const policy::Schema& schema, policy::RecordTable& table, Writer& out)
    : table_(table), out_(out), shapes_(schema) {
  const std::vector<std::string>& names = table.header().fields;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (policy::find_column_name(schema.names(), names[column])) attribute_columns_.push_back(column);
  }
}

EnvelopeId RowSorter::envelope_of(const table::Row& row) {
  if (!find_key(row)) {
    const EnvelopeId envelope = parse(row);
    if (table_.is_json_lines()) shapes_.learn(row.text);
    return envelope;
  }
  if (const auto found = known_.find(key_); found != known_.end()) return found->second;

  const EnvelopeId envelope = parse(row);
  if (known_bytes_ > kMostKnownBytes) {
    known_.clear();
    known_bytes_ = 0;
  }
  known_bytes_ += key_.size() + kBytesPerEntry;
  known_.emplace(key_, envelope);
  return envelope;
}

bool RowSorter::find_key(const table::Row& row) {
  if (table_.is_json_lines()) return shapes_.find_key(row.text, key_);
  if (!is_ordinary(row)) return false;
  key_.clear();
  for (const std::size_t column : attribute_columns_) key_.append(row.fields[column]).push_back('\0');
  return true;
}

// The table's reader has checks and warnings for any other row, beyond those of its attribute cells.
bool RowSorter::is_ordinary(const table::Row& row) const {
  if (row.fields.size() != table_.header().fields.size()) return false;
  if (row.text.find('"') != std::string::npos &&
      (row.text.find('\n') != std::string::npos || row.text.find('\r') != std::string::npos)) {
    return false;
  }
  const auto first = std::ranges::find_if_not(row.fields, &std::string::empty);
  return first != row.fields.end() && !table::heads_totals(*first);
}

EnvelopeId RowSorter::parse(const table::Row& row) {
  policy::Record record = table_.record(row);
  const EnvelopeId envelope = out_.envelope_for(record);
  if (records_.size() <= envelope) records_.resize(envelope + 1);
  records_[envelope] = std::move(record);
  return envelope;
}

}  // namespace latcrypt::archive
