#include "bench/report.hpp"

#include <algorithm>
#include <array>

#include "bench/format.hpp"

namespace latcrypt::bench {
namespace {

using file::Value;

double bits_per_second(const Result& result) {
  return static_cast<double>(result.spec.plaintext_bits) * 1000 / result.median_ms;
}

Value description_json(const Result& result) {
  Value value = Value::object({{"scheme", result.scheme},
                               {"op", result.spec.op},
                               {"case", result.spec.case_name},
                               {"backend", result.backend},
                               {"threads", result.threads},
                               {"params", result.spec.params}});
  Value published = Value::list();
  for (const Published& time : result.spec.published) {
    published.push(Value::object({{"paper", time.paper},
                                  {"table", time.table},
                                  {"hardware", time.hardware},
                                  {"ms", Value::real(time.ms)},
                                  {"transfers", time.transfers}}));
  }
  if (!published.items().empty()) value.set("published", published);
  return value;
}

Value measurement_json(const Result& result) {
  Value value = description_json(result);
  value.set("median_ms", Value::real(result.median_ms)).set("min_ms", Value::real(result.min_ms));
  value.set("spread", Value::real(result.spread)).set("runs", result.runs).set("checked", result.checked);
  if (result.floor_ms != 0) value.set("floor_ms", Value::real(result.floor_ms));
  if (result.spec.items != 1) value.set("batch", result.spec.items);
  if (result.spec.bytes != 0) value.set("bytes", result.spec.bytes);
  if (result.spec.plaintext_bits != 0) value.set("bits_per_second", Value::real(bits_per_second(result)));
  for (const Value& field : result.spec.extra.fields()) value.set(field.name(), field);
  return value;
}

std::string figure_cells(const std::array<std::string, 6>& texts) {
  constexpr std::array kWidths{8, 8, 8, 6, 5, 8};
  std::string cells;
  for (std::size_t i = 0; i < texts.size(); ++i) cells += cell(texts[i], kWidths[i]);
  return cells;
}

/// Returns the end of a row: the throughput, the note and the fastest published time.
std::string remarks(const Result& result) {
  std::string text;
  if (result.spec.plaintext_bits != 0) {
    text = " " + scaled(bits_per_second(result), {"bit/s", "kbit/s", "Mbit/s", "Gbit/s"});
  }
  if (!result.spec.note.empty()) text += " (" + result.spec.note + ")";
  const auto best = std::ranges::min_element(result.spec.published, {}, &Published::ms);
  if (best == result.spec.published.end()) return text;
  return text + " published: " + duration(best->ms) + " on " + best->hardware + ", " +
         factor(best->ms / result.median_ms) + " ours";
}

}  // namespace

std::string naming_cells(const std::string& scheme, const std::string& op, const std::string& case_name) {
  return cell(scheme, -7) + cell(op, -16) + cell(case_name, -30);
}

std::string table_heading(const Value& machine, const Result& first) {
  const std::string hardware = machine.has("gpu")
                                   ? machine["gpu"].text()
                                   : machine["cpu"].text() + ", " + machine["instruction_set"].text();
  return "latcrypt " + machine["version"].text() + ", back end " + first.backend + " (" + hardware + "), " +
         std::to_string(first.threads) + (first.threads == 1 ? " thread\n\n" : " threads\n\n") +
         finish_line(naming_cells("scheme", "op", "case") +
                     figure_cells({"median", "minimum", "floor", "spread", "runs", "size"}));
}

std::string table_row(const Result& result) {
  const Spec& spec = result.spec;
  const std::string name = naming_cells(result.scheme, spec.op, spec.case_name);
  if (!result.skipped.empty()) return finish_line(name + "skipped: " + result.skipped);
  const std::string figures =
      figure_cells({duration(result.median_ms), duration(result.min_ms),
                    result.floor_ms == 0 ? "" : duration(result.floor_ms),
                    std::to_string(static_cast<int>(100 * result.spread)) + "%", std::to_string(result.runs),
                    spec.bytes == 0 ? "" : scaled(static_cast<double>(spec.bytes), {"B", "kB", "MB", "GB"})});
  return finish_line(name + figures + (result.checked ? remarks(result) : " WRONG RESULT"));
}

std::string to_json(const Value& machine, const std::vector<Result>& results) {
  Value timed = Value::list();
  Value skipped = Value::list();
  for (const Result& result : results) {
    if (result.skipped.empty()) {
      timed.push(measurement_json(result));
    } else {
      skipped.push(description_json(result).set("reason", result.skipped));
    }
  }
  return Value::object({{"format", 1}, {"machine", machine}, {"results", timed}, {"skipped", skipped}})
             .pretty() +
         "\n";
}

std::string to_csv(const std::vector<Result>& results) {
  std::ostringstream csv = plain_stream();
  csv << "scheme,op,case,backend,threads,median_ms,min_ms,spread,runs,checked,bytes,floor_ms\n"
      << std::boolalpha;
  for (const Result& result : results) {
    if (!result.skipped.empty()) continue;
    csv << result.scheme << ',' << result.spec.op << ",\"" << result.spec.case_name << "\"," << result.backend
        << ',' << result.threads << ',' << result.median_ms << ',' << result.min_ms << ',' << result.spread
        << ',' << result.runs << ',' << result.checked << ',';
    if (result.spec.bytes != 0) csv << result.spec.bytes;
    csv << ',';
    if (result.floor_ms != 0) csv << result.floor_ms;
    csv << '\n';
  }
  return csv.str();
}

}  // namespace latcrypt::bench
