#include "svm/model_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>

#include <fmt/core.h>
#include "base/text.hpp"
#include "rows/decimal.hpp"
#include "rows/sparse.hpp"
#include "svm/model.hpp"
#include "table/csv.hpp"

namespace latcrypt::svm {
namespace {

using Words = std::vector<std::string_view>;

constexpr int kMaxClasses = 256;
constexpr std::size_t kMaxPairs = std::size_t{kMaxClasses} * (kMaxClasses - 1) / 2;
constexpr int kMaxSupport = 1 << 20;
constexpr int kMaxDegree = 1000;
constexpr std::array<std::string_view, 5> kTypes{"c_svc", "nu_svc", "one_class", "epsilon_svr", "nu_svr"};
constexpr std::array<std::string_view, 4> kKernels{"linear", "polynomial", "rbf", "sigmoid"};
// The last three serve probability estimates, and are dropped.
constexpr std::array<std::string_view, 13> kKeys{
    "svm_type", "kernel_type", "degree", "gamma", "coef0", "nr_class",          "total_sv",
    "rho",      "label",       "nr_sv",  "probA", "probB", "prob_density_marks"};

bool among(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

double real_in(std::string_view word) {
  double value = NAN;
  if (rows::Numeral::parse(word))
    std::from_chars(word.begin() + (word.front() == '+' ? 1 : 0), word.end(), value);
  if (!std::isfinite(value)) refuse(shown(word) + " is not a finite number");
  return value;
}

int whole_in(std::string_view word, int least, int most) {
  const double value = real_in(word);
  if (value < least || value > most || value != std::floor(value)) {
    refuse(fmt::format("{} is not a whole number from {} to {}", shown(word), least, most));
  }
  return static_cast<int>(value);
}

/// Holds the lines above the support vectors.
class Heading {
 public:
  void add(const Words& words) {
    if (!among(kKeys, words.front())) {
      if (!lines_.empty()) refuse(shown(words.front()) + " has no place in a model's heading");
      if (rows::Numeral::parse(words.front().substr(0, words.front().find_first_of(",;")))) {
        refuse("this looks like a data file, not a model; svm-train makes a model from it");
      }
      refuse("this is not a LIBSVM model, which starts with svm_type");
    }
    if (words.size() > 1 + kMaxPairs) refuse(shown(words.front()) + " has more values than 256 classes need");
    if (!lines_.try_emplace(std::string(words.front()), words.begin() + 1, words.end()).second) {
      refuse(shown(words.front()) + " is given twice");
    }
  }

  // Each of these returns values that it has checked, and adds their line to `text`.

  std::string name(const std::string& key, std::span<const std::string_view> names, std::string& text) const {
    const std::string& name = values(key, 1).front();
    if (name == "precomputed") refuse("a precomputed kernel has no vectors to make a key from");
    if (!among(names, name)) refuse("the " + key + " " + shown(name) + " is not known");
    text += key + " " + name + "\n";
    return name;
  }

  std::vector<int> wholes(const std::string& key, std::size_t count, int least, int most,
                          std::string& text) const {
    std::vector<int> numbers;
    text += key;
    for (const std::string& word : values(key, count)) {
      numbers.push_back(at_place(key, [&] { return whole_in(word, least, most); }));
      text += " " + std::to_string(numbers.back());
    }
    text += "\n";
    return numbers;
  }

  std::vector<double> reals(const std::string& key, std::size_t count, std::string& text) const {
    std::vector<double> numbers;
    text += key;
    for (const std::string& word : values(key, count)) {
      numbers.push_back(at_place(key, [&] { return real_in(word); }));
      text += " " + word;
    }
    text += "\n";
    return numbers;
  }

 private:
  [[nodiscard]] const std::vector<std::string>& values(const std::string& key, std::size_t count) const {
    const auto line = lines_.find(key);
    if (line == lines_.end()) refuse("the model has no line " + key);
    if (line->second.size() != count) {
      refuse(fmt::format("{} has {} values, not {}", key, line->second.size(), count));
    }
    return line->second;
  }

  std::map<std::string, std::vector<std::string>> lines_;
};

class Checker {
 public:
  explicit Checker(Source& in) : lines_(in) {}

  ModelText check() {
    check_heading(read_heading());
    for (std::size_t i = 0; i < support_; ++i) {
      if (!next()) {
        refuse(fmt::format("the model is cut short: it has {} of its {} support vectors", i, support_));
      }
      on_this_line([&] { check_support_vector(); });
    }
    if (next()) on_this_line([&] { refuse("the model has more support vectors than total_sv says"); });
    return std::move(text_);
  }

 private:
  bool next() {
    while (lines_.next_text(line_)) {
      bytes_ += line_.text.size() + 2;
      if (bytes_ > Model::kMaxBytes) refuse("the model is over 256 MiB long");
      words_ = table::words_of(line_.text);
      if (!words_.empty()) return true;
    }
    return false;
  }

  template <class Action>
  void on_this_line(const Action& action) const {
    at_place("line " + std::to_string(line_.line), action);
  }

  Heading read_heading() {
    Heading heading;
    while (next()) {
      if (words_ == Words{"SV"}) return heading;
      on_this_line([&] { heading.add(words_); });
    }
    refuse("this is not a whole LIBSVM model: it has no line SV");
  }

  void check_kernel(const Heading& heading) {
    std::string& text = text_.whole;
    const std::string& kernel = text_.kernel_name = heading.name("kernel_type", kKernels, text);
    if (kernel == "polynomial") heading.wholes("degree", 1, 0, kMaxDegree, text);
    if (kernel != "linear" && heading.reals("gamma", 1, text).front() < 0) refuse("gamma is below 0");
    if (kernel == "polynomial" || kernel == "sigmoid") heading.reals("coef0", 1, text);
  }

  void check_heading(const Heading& heading) {
    std::string& text = text_.whole;
    text_.type_name = heading.name("svm_type", kTypes, text);
    check_kernel(heading);
    const bool has_classes = text_.type_name.ends_with("svc");
    classes_ = static_cast<std::size_t>(
        heading.wholes("nr_class", 1, has_classes ? 1 : 2, has_classes ? kMaxClasses : 2, text).front());
    heading.reals("rho", classes_ * (classes_ - 1) / 2, text);
    if (has_classes) heading.wholes("label", classes_, INT32_MIN, INT32_MAX, text);
    std::string linear_outline = text + "total_sv 0\n";

    const int most = classes_ == 1 ? 0 : kMaxSupport;
    support_ = static_cast<std::size_t>(heading.wholes("total_sv", 1, 0, most, text).front());
    if (has_classes) {
      std::size_t sum = 0;
      linear_outline += "nr_sv";
      for (const int count : heading.wholes("nr_sv", classes_, 0, kMaxSupport, text)) {
        sum += static_cast<std::size_t>(count);
        linear_outline += " 0";
      }
      linear_outline += "\n";
      if (sum != support_) refuse("nr_sv does not add up to total_sv");
    }
    text += "SV\n";
    text_.outline = text_.kernel_name == "linear" ? linear_outline + "SV\n" : text;
  }

  void check_support_vector() {
    const std::size_t count = classes_ - 1;
    if (words_.size() < count) refuse(fmt::format("a support vector starts with {} coefficients", count));
    std::string coefficients;
    for (const std::string_view word : std::span(words_).first(count)) {
      real_in(word);
      coefficients.append(word).append(" ");
    }
    text_.whole += coefficients;
    for (const rows::Feature& feature : rows::features_of(std::span(words_).subspan(count))) {
      real_in(feature.value);
      text_.whole.append(std::to_string(feature.index)).append(":").append(feature.value).append(" ");
    }
    text_.whole += "\n";
    if (text_.kernel_name != "linear") text_.outline += coefficients + "\n";
  }

  table::CsvReader lines_;
  table::Row line_;
  Words words_;
  std::size_t bytes_ = 0;
  std::size_t classes_ = 0;
  std::size_t support_ = 0;
  ModelText text_;
};

}  // namespace

ModelText check_model(Source& in) { return Checker(in).check(); }

}  // namespace latcrypt::svm
