#include "options/times.hpp"

#include <array>
#include <charconv>
#include <cstdint>
#include <string_view>
#include "latcrypt/error.hpp"
#include "latcrypt/time.hpp"

namespace latcrypt::cli {
namespace {

namespace chrono = std::chrono;
using namespace std::chrono_literals;

constexpr std::string_view kUnits = "smhdw";
constexpr std::array<chrono::seconds, kUnits.size()> kUnitLengths{1s, 1min, 1h, chrono::days(1),
                                                                  chrono::weeks(1)};
constexpr chrono::years kLongest{100};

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
  try {
    return parse_time(text);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace latcrypt::cli
