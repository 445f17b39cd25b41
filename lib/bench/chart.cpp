// The chart has a dot for each time. Its axis is logarithmic, since the times span nine decades, and so has
// no zero at which a bar could start.
#include <algorithm>
#include <array>
#include <cmath>

#include "bench/comparison.hpp"
#include "bench/format.hpp"

namespace latcrypt::bench {
namespace {

// Okabe and Ito's colours stay distinct under colour blindness.
constexpr std::array<const char*, kMaxReports> kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                        "#e69f00", "#56b4e9", "#000000", "#999999"};
constexpr double kRowHeight = 20;
constexpr double kMargin = 16;
constexpr double kPlotWidth = 620;
constexpr double kRatioWidth = 70;
constexpr double kCharacterWidth = 6.8;

std::string escaped(const std::string& text) {
  std::string out;
  for (const char c : text)
    out += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string{c};
  return out;
}

std::string name_of(const JoinedReports::Row& row) {
  return row.scheme + " " + row.op + "  " + row.case_name;
}

class Chart {
 public:
  explicit Chart(const JoinedReports& joined)
      : joined_(joined), top_(kMargin + kRowHeight * static_cast<double>(joined.labels.size() + 3)) {
    std::vector<double> times;
    for (const JoinedReports::Row& row : joined.rows) {
      left_ = std::max(left_, 3 * kMargin + kCharacterWidth * static_cast<double>(name_of(row).size()));
      for (const auto& ms : row.median_ms) {
        if (ms) times.push_back(*ms);
      }
    }
    first_decade_ = static_cast<int>(std::floor(std::log10(std::ranges::min(times))));
    last_decade_ = static_cast<int>(std::floor(std::log10(std::ranges::max(times)))) + 1;
  }

  std::string draw() {
    svg_ << R"(<svg xmlns="http://www.w3.org/2000/svg" font-family="sans-serif" font-size="12" width=")"
         << ratio_x(joined_.labels.size()) << R"(" height=")" << bottom() + kRowHeight + kMargin << "\">\n"
         << "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n";
    legend();
    axis();
    for (std::size_t i = 0; i < joined_.rows.size(); ++i)
      row(joined_.rows[i], top_ + kRowHeight * (static_cast<double>(i) + 0.5));
    return svg_.str() + "</svg>\n";
  }

 private:
  [[nodiscard]] double bottom() const { return top_ + kRowHeight * static_cast<double>(joined_.rows.size()); }
  [[nodiscard]] double x(double decades) const {
    return left_ + kPlotWidth * (decades - first_decade_) / (last_decade_ - first_decade_);
  }
  [[nodiscard]] double ratio_x(std::size_t report) const {
    return left_ + kPlotWidth + kMargin + kRatioWidth * static_cast<double>(report);
  }

  void text(double at_x, double y, const std::string& words, const char* anchor = "start") {
    svg_ << "<text x=\"" << at_x << "\" y=\"" << y + 4 << "\" text-anchor=\"" << anchor << "\">"
         << escaped(words) << "</text>\n";
  }

  void line(double x1, double y1, double x2, double y2, const char* colour) {
    svg_ << "<path d=\"M" << x1 << ' ' << y1 << 'L' << x2 << ' ' << y2 << "\" stroke=\"" << colour
         << "\"/>\n";
  }

  void dot(double at_x, double y, std::size_t report) {
    svg_ << "<circle cx=\"" << at_x << "\" cy=\"" << y << R"(" r="5" fill-opacity="0.85" fill=")"
         << kColours[report] << "\"/>\n";
  }

  void legend() {
    text(kMargin, kMargin, "latcrypt bench: median time, on a logarithmic scale. Left is faster.");
    for (std::size_t i = 0; i < joined_.labels.size(); ++i) {
      const double y = kMargin + kRowHeight * static_cast<double>(i + 1);
      dot(kMargin + 5, y, i);
      text(2 * kMargin, y, letter(i) + ", " + joined_.labels[i]);
      if (i != 0) text(ratio_x(i), top_ - kRowHeight / 2, "A/" + letter(i), "end");
    }
  }

  void axis() {
    for (int decade = first_decade_; decade <= last_decade_; ++decade) {
      line(x(decade), top_, x(decade), bottom(), "#ccc");
      // The value lies just above the power of ten, so that rounding cannot print 1000 of the unit below.
      std::string label = duration(1.0001 * std::pow(10, decade));
      if (const std::size_t point = label.find('.'); decade >= -6 && point != std::string::npos) {
        label.erase(point, label.find(' ') - point);
      }
      for (const double y : {top_ - kRowHeight / 2, bottom() + kRowHeight / 2})
        text(x(decade), y, label, "middle");
    }
  }

  void row(const JoinedReports::Row& row, double y) {
    text(kMargin, y, name_of(row));
    line(left_, y, left_ + kPlotWidth, y, "#eee");
    const double first = row.median_ms[0].value_or(0);
    for (std::size_t i = 0; i < row.median_ms.size(); ++i) {
      const double ms = row.median_ms[i].value_or(0);
      if (ms != 0) dot(x(std::log10(ms)), y, i);
      if (i != 0 && ms != 0 && first != 0) text(ratio_x(i), y, factor(first / ms), "end");
    }
  }

  const JoinedReports& joined_;
  double top_;
  double left_ = 0;
  int first_decade_;
  int last_decade_;
  std::ostringstream svg_ = plain_stream();
};

}  // namespace

std::string draw_chart(const JoinedReports& joined) { return Chart(joined).draw(); }

}  // namespace latcrypt::bench
