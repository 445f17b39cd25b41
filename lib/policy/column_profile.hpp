#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "policy/cell_reader.hpp"
#include "table/number_cell.hpp"

namespace latcrypt::policy {

/// A column with more distinct values than these becomes a `text` in place of an enum, or `tags` in place of
/// a set.
inline constexpr std::size_t kMaxInferredValues = 256;
inline constexpr std::size_t kMaxInferredMembers = 32;

/// Finds the narrowest type that reads every cell of a column, in memory that does not grow with the table.
class ColumnProfile {
 public:
  /// `order` is for dates that could be read either way.
  ColumnProfile(std::string name, char separator, DateOrder order);

  /// A cell that has been added before need not be added again.
  void add(const Cell& cell);
  void add_gap() { has_gaps_ = true; }

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Says why no attribute can hold the column, if none can.
  [[nodiscard]] std::optional<std::string> obstacle() const;
  /// Returns the attribute's JSON object, with room to grow. Throws Cause::request if a value is ambiguous.
  [[nodiscard]] std::string declaration(bool as_text) const;
  /// For a column that is declared to hold words, returns why that may be a mistake.
  [[nodiscard]] std::optional<std::string> warning() const;

 private:
  /// The keys are folded, and the values are their first spellings.
  using Words = std::map<std::string, std::string>;

  void add_word(Words& words, std::string_view text);
  void add_number(std::string_view text, bool plain);
  void add_date(std::string_view text);
  void count_stray(std::string_view text);
  [[nodiscard]] std::optional<std::string> number_keys() const;
  [[nodiscard]] std::string date_keys() const;
  [[nodiscard]] std::string word_keys(bool as_text) const;

  std::string name_;
  bool has_values_ = false;
  bool has_gaps_ = false;
  bool has_marks_ = false;
  bool has_lists_ = false;
  bool has_semicolons_ = false;
  std::optional<std::string> obstacle_;
  /// This is the first ambiguous number, as a message.
  std::optional<std::string> ambiguous_number_;
  std::optional<std::string> ambiguous_date_;

  Words words_;
  Words members_;
  bool has_long_words_ = false;

  bool is_bool_ = true;
  bool has_true_ = false;
  bool has_false_ = false;
  bool has_bool_word_ = false;

  bool is_number_ = true;
  table::NumberCells numbers_;
  double least_ = 0;
  double most_ = 0;
  std::ptrdiff_t places_ = 0;

  bool is_date_ = true;
  DateOrder order_;
  OrderEvidence evidence_;
  int first_year_ = 9999;
  int last_year_ = 0;
  /// This is an index into the steps of a date, from month to second.
  std::size_t step_ = 0;
  bool has_fractions_ = false;
  bool has_named_zones_ = false;
  bool has_whole_months_ = false;
  std::optional<std::string> short_year_;

  /// So many cells are numbers or dates, and so many are strays, which are neither.
  std::size_t scaled_ = 0;
  std::size_t strays_ = 0;
  std::string first_stray_;
};

}  // namespace latcrypt::policy
