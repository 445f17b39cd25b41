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
  text += "\nMedian times. A ratio above 1 means faster than A.\n\n" + finish_line(heading);
  for (const JoinedReports::Row& row : joined.rows) {
    std::string line = naming_cells(row.scheme, row.op, row.case_name);
    const double first = row.median_ms[0].value_or(0);
    for (std::size_t i = 0; i < row.median_ms.size(); ++i) {
      const double ms = row.median_ms[i].value_or(0);
      line += cell(ms != 0 ? duration(ms) : "-", kWidth);
      if (i != 0) line += cell(ms != 0 && first != 0 ? factor(first / ms) : "-", kWidth);
    }
    text += finish_line(line);
  }
  return text;
}

}  // namespace

Comparison compare(const std::vector<Source*>& reports) {
  if (reports.empty() || reports.size() > kMaxReports) {
    throw Error(Cause::request, "a comparison takes 1 to " + std::to_string(kMaxReports) + " reports");
  }
  const JoinedReports joined = join(reports);
  return {table(joined), draw_chart(joined)};
}

}  // namespace latcrypt::bench
