#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>
#include "table/csv.hpp"

// These functions read the lines of LIBSVM's data and model files.
namespace latcrypt::rows {

/// A feature is written `index:value`.
struct Feature {
  std::size_t index;
  std::string_view value;
};

enum class Syntax { csv, libsvm };

/// Lone numbers may be one column of CSV, or labels with no features; `if_lone` says which. It takes no line.
Syntax find_syntax(table::CsvReader& lines, Syntax if_lone);

/// Files for ranking have a word such as qid:7 after the label. It groups rows, and is no feature.
bool is_query_id(std::string_view word);

/// Returns nothing unless the word is an index that fits an int, a colon, and anything else.
std::optional<Feature> feature_of(std::string_view word);

/// Throws Cause::request unless each word is a feature, and their indices rise. It quotes no `secret` word.
std::vector<Feature> features_of(std::span<const std::string_view> words, bool secret = false);

}  // namespace latcrypt::rows
