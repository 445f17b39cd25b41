#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "file/value.hpp"

namespace latcrypt::bench {

/// A time from a paper.
struct Published {
  std::string paper;  ///< Its title.
  std::string table;
  std::string hardware;
  double ms = 0;
  bool transfers = false;  ///< Whether it includes copying to and from a GPU.
};

/// What a suite says about one thing that it measures.
struct Spec {
  std::string op;
  std::string case_name;
  file::Value params{};
  std::size_t items = 1;  ///< One call does so many alike, and times are given for one.
  std::size_t bytes = 0;  ///< The size of one output, where that matters.
  file::Value extra{};    ///< More fields for the JSON result.
  /// Plaintext bits in one item; if set, the result has `bits_per_second`.
  std::size_t plaintext_bits = 0;
  std::vector<Published> published{};
  std::string note{};  ///< For the table alone.
};

struct Result {
  std::string scheme;
  Spec spec;
  std::string backend;
  unsigned threads = 0;
  std::size_t runs = 0;
  double median_ms = 0;
  double min_ms = 0;
  double spread = 0;  ///< The distance between the quartiles, over the median.
  bool checked = false;
  double floor_ms = 0;    ///< 0 if no work was counted.
  std::string skipped{};  ///< If it was not run: why.
};

}  // namespace latcrypt::bench
