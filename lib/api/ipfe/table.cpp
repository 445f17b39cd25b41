#include "api/ipfe/table.hpp"

#include <fmt/core.h>
#include "core/reading.hpp"
#include "ipfe/slices.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::api::ipfe {
namespace {

rows::Reader open_table(Source& in, const rows::Grid& grid, const rows::Columns& columns,
                        const math::TableOptions& options, math::LabelColumn label) {
  std::optional<rows::Syntax> syntax;
  if (options.format == math::Format::csv) syntax = rows::Syntax::csv;
  if (options.format == math::Format::libsvm) syntax = rows::Syntax::libsvm;
  return about(in.name(), [&] { return rows::Reader(in, grid, columns, syntax, options.header, label); });
}

DetailedError width_warning(std::size_t width, std::size_t length) {
  return {Cause::request,
          fmt::format("the rows have {} columns and the model {}, so the results are wrong if one is a label",
                      width, length),
          Reason::wider_than_model};
}

// This works by bands of rows, so that each write fills a cache line.
Secret<std::int64_t> transposed(std::span<const std::int64_t> entries, std::size_t length) {
  constexpr std::size_t kBand = 8;
  const std::size_t rows = entries.size() / length;
  Secret<std::int64_t> columns(entries.size());
  math::for_each_slice(rows, kBand, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = 0; i < length; ++i) {
      for (std::size_t row = first; row < first + count; ++row)
        columns[i * rows + row] = entries[row * length + i];
    }
  });
  return columns;
}

}  // namespace

void warn_of_width(const Engine& engine, const std::string& name, const file::Value& header,
                   std::size_t length) {
  if (header.has("columns"))
    engine.warn(named(name, width_warning(header["columns"].number(1, table::kMaxColumns), length)));
}

std::vector<std::int64_t> read_vectors(const Engine& engine, Source& in, const Layout& layout,
                                       const math::TableOptions& options, math::LabelColumn label,
                                       std::size_t most) {
  const std::size_t length = layout.columns.length;
  rows::Reader reader = open_table(in, layout.y, {length, layout.columns.first_index}, options, label);
  return about(in.name(), [&] {
    std::vector<std::int64_t> vectors;
    for (rows::Row row; reader.next(row);) {
      if (vectors.size() == most * length)
        reader.refuse("", fmt::format("a key holds at most {} vectors", most));
      vectors.insert(vectors.end(), row.entries.begin(), row.entries.end());
    }
    if (vectors.empty()) throw Error(Cause::request, "there is no vector in it; write one in each row");
    for (const Error& warning : reader.warnings()) engine.warn(named(in.name(), warning));
    return vectors;
  });
}

RowBlocks::RowBlocks(Source& in, const Params& params, const math::TableOptions& options,
                     math::LabelColumn label)
    : name_(in.name()),
      params_(params),
      reader_(open_table(in, params.layout.x, params.layout.columns, options, label)) {}

void RowBlocks::append_norm(rows::Row& row) const {
  const unsigned bits = params_.layout.digit_bits();
  for (std::size_t digit = 0; digit < params_.layout.norm_digits(); ++digit, row.norm >>= bits)
    row.entries.push_back(static_cast<std::int64_t>(row.norm & ((std::uint64_t{1} << bits) - 1)));
  if (row.norm != 0) reader_.refuse("", "the row has too many features for its norm to fit");
}

Secret<std::int64_t> RowBlocks::next() {
  const std::size_t length = params_.lattice.length();
  const std::size_t most = params_.lattice.ring().n() * length;
  entries_.clear();
  about(name_, [&] {
    for (rows::Row row; entries_.size() < most && reader_.next(row); ++rows_) {
      if (params_.layout.norm) append_norm(row);
      entries_.insert(entries_.end(), row.entries.begin(), row.entries.end());
    }
  });
  return transposed(entries_, length);
}

void RowBlocks::note_width(file::Value& header) const {
  if (const std::size_t width = reader_.unexplained_width()) header.set("columns", width);
}

void RowBlocks::warn(const Engine& engine) const {
  if (rows_ == 0) engine.log(LogLevel::warning, (name_.empty() ? "the table" : name_) + " has no rows");
  for (const Error& warning : reader_.warnings()) engine.warn(named(name_, warning));
  if (const std::size_t width = reader_.unexplained_width())
    engine.warn(named(name_, width_warning(width, params_.layout.columns.length)));
}

}  // namespace latcrypt::api::ipfe
