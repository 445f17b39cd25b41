// The chart has a dot for each time, on a line that covers its spread, and a diamond for each published time.
// Its axis is logarithmic, since the times span nine decades, and so has no zero at which a bar could start.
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
constexpr const char* kPublishedHeading = "fastest published";

std::string escaped(const std::string& text) {
  std::string out;
  for (const char c : text)
    out += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string{c};
  return out;
}

std::string name_of(const JoinedReports::Row& row) {
  return row.scheme + " " + row.op + "  " + row.case_name;
}

double width_of(const std::string& text) { return kCharacterWidth * static_cast<double>(text.size()); }

class Chart {
 public:
  explicit Chart(const JoinedReports& joined)
      : joined_(joined), top_(kMargin + kRowHeight * static_cast<double>(joined.labels.size() + 4)) {
    std::vector<double> times;
    for (const JoinedReports::Row& row : joined.rows) {
      left_ = std::max(left_, 3 * kMargin + width_of(name_of(row)));
      for (const std::optional<Timing>& timing : row.timings) {
        if (timing) times.insert(times.end(), {timing->low_ms, timing->high_ms});
      }
      for (const Published& time : row.published) {
        times.push_back(time.ms);
        published_width_ =
            std::max({published_width_, width_of(published_text(time)), width_of(kPublishedHeading)});
      }
    }
    first_decade_ = static_cast<int>(std::floor(std::log10(std::ranges::min(times))));
    last_decade_ = static_cast<int>(std::floor(std::log10(std::ranges::max(times)))) + 1;
  }

  std::string draw() {
    svg_ << R"(<svg xmlns="http://www.w3.org/2000/svg" font-family="sans-serif" font-size="12" width=")"
         << published_x() + published_width_ + kMargin << R"(" height=")" << bottom() + kRowHeight + kMargin
         << "\">\n"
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
  [[nodiscard]] double published_x() const { return ratio_x(joined_.labels.size() - 1) + kMargin; }

  void text(double at_x, double y, const std::string& words, const char* anchor = "start") {
    svg_ << "<text x=\"" << at_x << "\" y=\"" << y + 4 << "\" text-anchor=\"" << anchor << "\">"
         << escaped(words) << "</text>\n";
  }

  void line(double x1, double y1, double x2, double y2, const char* colour) {
    svg_ << "<path d=\"M" << x1 << ' ' << y1 << 'L' << x2 << ' ' << y2 << "\" stroke=\"" << colour
         << "\"/>\n";
  }

  void dot(double at_x, double y, std::size_t report) {
    svg_ << "<circle cx=\"" << at_x << "\" cy=\"" << y << R"(" r="4" fill-opacity="0.85" fill=")"
         << kColours[report] << "\"/>\n";
  }

  void spread(const Timing& timing, double y, std::size_t report) {
    svg_ << R"(<line class="spread" x1=")" << x(std::log10(timing.low_ms)) << "\" x2=\""
         << x(std::log10(timing.high_ms)) << "\" y1=\"" << y << "\" y2=\"" << y
         << R"(" stroke-width="3" stroke-opacity="0.6" stroke=")" << kColours[report] << "\"/>\n";
  }

  void diamond(double at_x, double y, const std::string& tooltip) {
    svg_ << R"(<path class="published" fill="none" stroke="#333" pointer-events="all" d="M)" << at_x << ' '
         << y - 5 << R"(l5 5l-5 5l-5 -5z"><title>)" << escaped(tooltip) << "</title></path>\n";
  }

  void legend() {
    text(kMargin, kMargin,
         "latcrypt bench: median time, with a line for its spread, on a logarithmic scale. Left is faster.");
    if (joined_.labels.size() > 1) text(kMargin, top_ - 3 * kRowHeight, kRatioMarks);
    if (published_width_ != 0) {
      diamond(kMargin + 5, top_ - 2 * kRowHeight, "published");
      text(2 * kMargin, top_ - 2 * kRowHeight, "published, on other hardware");
      text(published_x(), top_ - kRowHeight / 2, kPublishedHeading);
    }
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
    for (const Published& time : row.published)
      diamond(x(std::log10(time.ms)), y,
              published_text(time) + ": table " + time.table + " of " + time.paper);
    if (!row.published.empty()) text(published_x(), y, published_text(row.published.front()));
    const auto count = static_cast<double>(row.timings.size());
    for (std::size_t i = 0; i < row.timings.size(); ++i) {
      const std::optional<Timing>& timing = row.timings[i];
      if (!timing) continue;
      // Each report has its own height in the row, so that spreads which overlap can both be seen.
      const double own_y = y + 0.6 * kRowHeight * ((static_cast<double>(i) + 0.5) / count - 0.5);
      spread(*timing, own_y, i);
      dot(x(std::log10(timing->median_ms)), own_y, i);
      if (i != 0) text(ratio_x(i), y, ratio_text(row, i), "end");
    }
  }

  const JoinedReports& joined_;
  double top_;
  double left_ = 0;
  double published_width_ = 0;  ///< It is 0 if no row has a published time.
  int first_decade_;
  int last_decade_;
  std::ostringstream svg_ = plain_stream();
};

}  // namespace

std::string draw_chart(const JoinedReports& joined) { return Chart(joined).draw(); }

}  // namespace latcrypt::bench
