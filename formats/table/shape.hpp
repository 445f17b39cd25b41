#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "table/csv.hpp"

// The first lines of a table show its shape: its separator, its titles and its header. A caller says what it
// knows of the columns. find_shape() then leaves the reader at the first row of data, with the separator set.
// Errors are Cause::request.
namespace latcrypt::table {

struct Shape {
  /// This is one of kSeparators, kBar or kBlanks.
  char separator = ',';
  /// A table without a header has no fields here.
  Row header;
  std::optional<std::string> warning;
};

/// A match says how well a row would serve as the header.
struct HeaderMatch {
  /// The row names every column that is required.
  bool complete = false;
  /// The row names so many of the wanted columns.
  std::size_t names = 0;
};

/// The caller knows the names of the columns, so the header is the first row that has them.
struct NamedColumns {
  std::function<HeaderMatch(const std::vector<std::string>&)> match;
  /// This words the refusal of a table with no header, from the row that came nearest. It must throw.
  std::function<void(const Row& nearest, const std::string& hint)> refuse_nearest;
};

/// The caller knows that the cells are numbers, so the header is the text above the first of them.
struct NumberColumns {
  std::size_t count = 0;
  /// The table has a header, even if that holds numbers.
  bool header = false;
  /// This column, counted from 1, holds text. It is 0 if none does.
  std::size_t label = 0;
};

Shape find_shape(CsvReader& reader, const NamedColumns& columns);
Shape find_shape(CsvReader& reader, const NumberColumns& columns);
/// Nothing is known of the columns here, so the header is the first row that is as wide as the later ones.
Shape guess_shape(CsvReader& reader);

/// Returns the cells without the empty ones that spreadsheets pad a row with.
std::vector<std::string> without_padding(std::vector<std::string> cells);

}  // namespace latcrypt::table
