#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/result.hpp"
#include "latcrypt/bench.hpp"

namespace latcrypt::bench {

inline constexpr std::size_t kMaxReports = 8;

/// One report's time for one operation. Its range starts at the minimum and ends one interquartile range
/// above the median, so it holds at least three runs in four.
struct Timing {
  double median_ms = 0;
  double low_ms = 0;
  double high_ms = 0;
  bool has_spread = false;  ///< It is false if there were too few runs to show the noise.
};

/// Holds several reports, joined on scheme, op and case. Every text is printable ASCII.
struct JoinedReports {
  struct Row {
    std::string scheme;
    std::string op;
    std::string case_name;
    std::vector<std::optional<Timing>> timings{};  ///< Each report has an entry.
    std::vector<Published> published{};            ///< The fastest comes first.
  };

  std::vector<std::string> labels;
  std::vector<Row> rows;
};

/// Returns the letter that stands for a report in the table and the chart.
inline std::string letter(std::size_t report) { return {static_cast<char>('A' + report)}; }

/// The table and the chart both explain the marks of ratio_text() with this sentence.
inline constexpr const char* kRatioMarks =
    "~ marks a ratio within the spread, which may be noise; ? marks one from too few runs to tell.";

/// Returns the first report's time over this report's, with its mark, or "-" if either lacks the row.
std::string ratio_text(const JoinedReports::Row& row, std::size_t report);
/// Returns a time and its hardware, as in "360 us on Titan Xp".
std::string published_text(const Published& time);

JoinedReports join(const std::vector<Source*>& reports);
std::string draw_chart(const JoinedReports& joined);

}  // namespace latcrypt::bench
