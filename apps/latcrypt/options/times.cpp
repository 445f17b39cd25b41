#include "options/times.hpp"

#include <array>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <ctime>
#include <string_view>

namespace latcrypt::cli {
namespace {

namespace chrono = std::chrono;
using namespace std::chrono_literals;

constexpr std::string_view kUnits = "smhdw";
constexpr std::array<chrono::seconds, kUnits.size()> kUnitLengths{1s, 1min, 1h, chrono::days(1),
                                                                  chrono::weeks(1)};
constexpr chrono::years kLongest{100};

/// Moves `text` past what the format matches, if it does.
bool take(const char*& text, const char* format, std::tm& parts) {
  std::tm found = parts;
  const char* end = strptime(text, format, &found);
  if (end == nullptr) return false;
  text = end;
  parts = found;
  return true;
}

chrono::nanoseconds take_fraction(const char*& text) {
  chrono::nanoseconds fraction{0};
  if (*text != '.') return fraction;
  for (chrono::nanoseconds unit = 100ms; std::isdigit(static_cast<unsigned char>(*++text)) != 0; unit /= 10)
    fraction += (*text - '0') * unit;
  return fraction;
}

}  // namespace

std::optional<chrono::seconds> read_duration(const std::string& text) {
  chrono::seconds total{0};
  const char* next = text.c_str();
  do {
    std::uint32_t count = 0;
    const auto [end, failure] = std::from_chars(next, text.c_str() + text.size(), count);
    const std::size_t unit = kUnits.find(*end);
    if (failure != std::errc() || unit == std::string_view::npos) return std::nullopt;
    total += count * kUnitLengths.at(unit);
    if (total > kLongest) return std::nullopt;
    next = end + 1;
  } while (*next != '\0');
  return total;
}

std::optional<chrono::system_clock::time_point> read_moment(const std::string& text) {
  if (const auto duration = read_duration(text)) return chrono::system_clock::now() - *duration;
  const char* rest = text.c_str();
  std::tm parts{};
  if (!take(rest, "%Y-%m-%d", parts) && !take(rest, "%Y/%m/%d", parts)) return std::nullopt;
  if (take(rest, "T%H:%M", parts) || take(rest, " %H:%M", parts)) take(rest, ":%S", parts);
  const chrono::nanoseconds fraction = take_fraction(rest);
  take(rest, "%z", parts);

  // The clock's nanoseconds reach to 2262.
  const auto day = chrono::year(1900 + parts.tm_year) / (parts.tm_mon + 1) / parts.tm_mday;
  if (*rest != '\0' || !day.ok() || day.year() < 1900y || day.year() > 2200y) return std::nullopt;
  return chrono::sys_days(day) + chrono::hours(parts.tm_hour) + chrono::minutes(parts.tm_min) +
         chrono::seconds(parts.tm_sec - parts.tm_gmtoff) + fraction;
}

}  // namespace latcrypt::cli
