#include "bench/report.hpp"

#include <iomanip>
#include <locale>
#include <sstream>

namespace latcrypt::bench {
namespace {

using file::Value;

std::ostringstream plain_stream() {
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  return stream;
}

/// Three or four digits, in the largest of the units, each a thousand times the last, that keeps it at 1 or
/// more.
std::string scaled(double value, std::initializer_list<std::string_view> units) {
  const std::string_view* unit = units.begin();
  for (; value >= 1000 && unit + 1 != units.end(); ++unit) value /= 1000;
  std::ostringstream text = plain_stream();
  text << std::fixed << std::setprecision(value < 10 ? 2 : value < 100 ? 1 : 0) << value << ' ' << *unit;
  return text.str();
}

std::string duration(double ms) { return scaled(ms * 1e6, {"ns", "us", "ms", "s"}); }

double bits_per_second(const Result& result) {
  return static_cast<double>(result.spec.plaintext_bits) * 1000 / result.median_ms;
}

std::string table_line(std::initializer_list<std::string> cells) {
  constexpr int kWidths[] = {-8, -17, -32, 9, 9, 7, 6, 9, 1};  // Negative aligns left.
  std::ostringstream line = plain_stream();
  const int* width = kWidths;
  for (const std::string& cell : cells) {
    line << (*width < 0 ? std::left : std::right) << std::setw(std::abs(*width)) << cell << ' ';
    ++width;
  }
  const std::string text = line.str();
  return text.substr(0, text.find_last_not_of(' ') + 1) + "\n";
}

Value to_value(const Result& result) {
  Value value = Value::object({{"scheme", result.scheme},
                               {"op", result.spec.op},
                               {"case", result.spec.case_name},
                               {"backend", result.backend},
                               {"threads", result.threads},
                               {"median_ms", Value::real(result.median_ms)},
                               {"min_ms", Value::real(result.min_ms)},
                               {"spread", Value::real(result.spread)},
                               {"runs", result.runs},
                               {"checked", result.checked},
                               {"params", result.spec.params}});
  if (result.spec.items != 1) value.set("batch", result.spec.items);
  if (result.spec.bytes != 0) value.set("bytes", result.spec.bytes);
  if (result.spec.plaintext_bits != 0) value.set("bits_per_second", Value::real(bits_per_second(result)));
  for (const Value& field : result.spec.extra.fields()) value.set(field.name(), field);
  return value;
}

}  // namespace

std::string table_heading(const Value& machine, const Result& first) {
  const std::string hardware = machine.has("gpu")
                                   ? machine["gpu"].text()
                                   : machine["cpu"].text() + ", " + machine["instruction_set"].text();
  return "latcrypt " + machine["version"].text() + ", back end " + first.backend + " (" + hardware + "), " +
         std::to_string(first.threads) + (first.threads == 1 ? " thread\n\n" : " threads\n\n") +
         table_line({"scheme", "op", "case", "median", "minimum", "spread", "runs", "size"});
}

std::string table_row(const Result& result) {
  const Spec& spec = result.spec;
  std::string remark;
  if (spec.plaintext_bits != 0)
    remark = scaled(bits_per_second(result), {"bit/s", "kbit/s", "Mbit/s", "Gbit/s"});
  return table_line({result.scheme, spec.op, spec.case_name, duration(result.median_ms),
                     duration(result.min_ms), std::to_string(static_cast<int>(100 * result.spread)) + "%",
                     std::to_string(result.runs),
                     spec.bytes == 0 ? "" : scaled(static_cast<double>(spec.bytes), {"B", "kB", "MB", "GB"}),
                     result.checked ? remark : "WRONG RESULT"});
}

std::string to_json(const Value& machine, const std::vector<Result>& results) {
  Value list = Value::list();
  for (const Result& result : results) list.push(to_value(result));
  return Value::object({{"format", 1}, {"machine", machine}, {"results", list}}).pretty() + "\n";
}

std::string to_csv(const std::vector<Result>& results) {
  std::ostringstream csv = plain_stream();
  csv << "scheme,op,case,backend,threads,median_ms,min_ms,spread,runs,checked,bytes\n" << std::boolalpha;
  for (const Result& result : results) {
    csv << result.scheme << ',' << result.spec.op << ",\"" << result.spec.case_name << "\"," << result.backend
        << ',' << result.threads << ',' << result.median_ms << ',' << result.min_ms << ',' << result.spread
        << ',' << result.runs << ',' << result.checked << ',';
    if (result.spec.bytes != 0) csv << result.spec.bytes;
    csv << '\n';
  }
  return csv.str();
}

}  // namespace latcrypt::bench
