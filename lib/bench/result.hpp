#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "file/value.hpp"

namespace latcrypt::bench {

/// A paper reports this time for the operation.
struct Published {
  std::string paper;  ///< The paper is named by its title.
  std::string table;
  std::string hardware;
  double ms = 0;
  bool transfers = false;  ///< It is true if the time includes copying to and from a GPU.
};

/// A suite describes each operation that it measures with a Spec.
struct Spec {
  std::string op;
  std::string case_name;
  file::Value params{};
  std::size_t items = 1;  ///< One run handles so many items, and times are given per item.
  std::size_t bytes = 0;  ///< This is the size of one output, or 0 to show none.
  file::Value extra{};    ///< These fields are added to the JSON result.
  /// If an item has plaintext bits, the result has `bits_per_second`.
  std::size_t plaintext_bits = 0;
  std::vector<Published> published{};
  std::string note{};  ///< Only the table shows it.
};

struct Result {
  std::string scheme;
  Spec spec;
  std::string backend;
  unsigned threads = 0;
  std::size_t runs = 0;
  double median_ms = 0;
  double min_ms = 0;
  double spread = 0;  ///< This is the interquartile range over the median.
  bool checked = false;
  double floor_ms = 0;    ///< It is 0 if no work was counted.
  std::string skipped{};  ///< It holds the reason if the operation was not run.
};

}  // namespace latcrypt::bench
