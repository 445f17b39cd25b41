#include "bench/comparison.hpp"

#include "bench/format.hpp"
#include "bench/report.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::bench {
namespace {

constexpr int kWidth = 10;

std::string table(const JoinedReports& joined) {
  std::string text;
  std::string heading = naming_cells("scheme", "op", "case");
  for (std::size_t i = 0; i < joined.labels.size(); ++i) {
    text += letter(i) + "  " + joined.labels[i] + "\n";
    heading += cell(letter(i), kWidth);
    if (i != 0) heading += cell("A/" + letter(i), kWidth);
  }
  text += "\nMedian times. A ratio above 1 means faster than A.\n" + std::string(kRatioMarks) + "\n\n" +
          finish_line(heading);
  for (const JoinedReports::Row& row : joined.rows) {
    std::string line = naming_cells(row.scheme, row.op, row.case_name);
    for (std::size_t i = 0; i < row.timings.size(); ++i) {
      const std::optional<Timing>& timing = row.timings[i];
      line += cell(timing ? duration(timing->median_ms) : "-", kWidth);
      if (i != 0) line += cell(ratio_text(row, i), kWidth);
    }
    if (!row.published.empty()) line += " published: " + published_text(row.published.front());
    text += finish_line(line);
  }
  return text;
}

}  // namespace

std::string ratio_text(const JoinedReports::Row& row, std::size_t report) {
  const std::optional<Timing>& first = row.timings[0];
  const std::optional<Timing>& other = row.timings[report];
  if (!first || !other) return "-";
  const bool overlap = first->low_ms <= other->high_ms && other->low_ms <= first->high_ms;
  const char* const mark = overlap ? "~" : first->has_spread && other->has_spread ? "" : "?";
  return mark + factor(first->median_ms / other->median_ms);
}

std::string published_text(const Published& time) { return duration(time.ms) + " on " + time.hardware; }

Comparison compare(const std::vector<Source*>& reports) {
  if (reports.empty() || reports.size() > kMaxReports) {
    throw Error(Cause::request, "a comparison takes 1 to " + std::to_string(kMaxReports) + " reports");
  }
  const JoinedReports joined = join(reports);
  return {table(joined), draw_chart(joined)};
}

}  // namespace latcrypt::bench
