#pragma once

#include <optional>
#include <string>
#include <vector>

#include "latcrypt/bench.hpp"

namespace latcrypt::bench {

inline constexpr std::size_t kMaxReports = 8;

/// Holds several reports, joined on scheme, op and case. Every text is printable ASCII.
struct JoinedReports {
  struct Row {
    std::string scheme;
    std::string op;
    std::string case_name;
    std::vector<std::optional<double>> median_ms;  ///< Each report has an entry.
  };

  std::vector<std::string> labels;
  std::vector<Row> rows;
};

/// Returns the letter that stands for a report in the table and the chart.
inline std::string letter(std::size_t report) { return {static_cast<char>('A' + report)}; }

JoinedReports join(const std::vector<Source*>& reports);
std::string draw_chart(const JoinedReports& joined);

}  // namespace latcrypt::bench
