#include "bench/format.hpp"

#include <iomanip>
#include <locale>

namespace latcrypt::bench {
namespace {

std::string three_digits(double value) {
  std::ostringstream text = plain_stream();
  text << std::fixed << std::setprecision(value < 0.1 ? 4 : value < 10 ? 2 : value < 100 ? 1 : 0) << value;
  return text.str();
}

}  // namespace

std::ostringstream plain_stream() {
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  return stream;
}

std::string scaled(double value, std::initializer_list<std::string_view> units) {
  const std::string_view* unit = units.begin();
  for (; value >= 1000 && unit + 1 != units.end(); ++unit) value /= 1000;
  return three_digits(value) + " " + std::string(*unit);
}

std::string duration(double ms) { return scaled(ms * 1e6, {"ns", "us", "ms", "s"}); }

std::string factor(double ratio) { return three_digits(ratio) + "x"; }

std::string cell(std::string_view text, int width) {
  std::ostringstream padded;
  padded << (width < 0 ? std::left : std::right) << std::setw(std::abs(width)) << text << ' ';
  return padded.str();
}

std::string finish_line(const std::string& line) {
  return line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
}

}  // namespace latcrypt::bench
