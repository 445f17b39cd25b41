#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "table/csv.hpp"

// What the first lines of a file of rows say about the rest. Errors are Cause::request.
namespace latcrypt::rows {

enum class Syntax { csv, libsvm };

/// Lone numbers may be one column of CSV, or labels with no features; `if_lone` says which. Takes no line.
Syntax find_syntax(table::CsvReader& lines, Syntax if_lone);

struct Heading {
  /// One of table::kSeparators, a bar, or a space for any run of blanks.
  char separator = ',';
  /// The header's cells, if there is one.
  std::vector<std::string> names;
};

/// Takes the titles and the header of a CSV table whose rows should have `length` cells. With `header`, the
/// table has one even if it holds numbers. Column `label`, from 1, holds text; 0 is none.
Heading take_heading(table::CsvReader& lines, std::size_t length, bool header, std::size_t label);

/// Without the empty cells that spreadsheets pad a row with.
std::vector<std::string> cells_of(const table::Row& line, char separator);

}  // namespace latcrypt::rows
