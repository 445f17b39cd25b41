#include "policy/comparison.hpp"

#include <algorithm>
#include <utility>

#include "policy/free_text.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

using Intervals = std::vector<Interval>;

Intervals intervals_of(Codes codes) {
  std::ranges::sort(codes);
  Intervals intervals;
  for (const std::uint64_t code : codes) {
    if (intervals.empty() || code - intervals.back().high > 1) intervals.push_back({code, code});
    intervals.back().high = code;
  }
  return intervals;
}

/// Returns the codes whose values are at most the constant.
Intervals up_to(const Place& place) { return place.below ? Intervals{} : Intervals{{0, place.code}}; }

/// Returns the codes whose values are less than the constant.
Intervals under(const Place& place) {
  if (!place.exact) return up_to(place);
  return place.code == 0 ? Intervals{} : Intervals{{0, place.code - 1}};
}

/// This holds for "1,000" and "1,500, 2,500", but neither for "1,500" nor for "100,200,300".
bool may_group_thousands(std::string_view list) {
  const bool has_spaced_comma = list.find(", ") != std::string_view::npos;
  if (list.starts_with('0') && !has_spaced_comma) return false;
  for (std::size_t comma = 0; (comma = list.find(',')) != std::string_view::npos;) {
    list.remove_prefix(comma + 1);
    const std::string_view digits = take_run(list, kDigits);
    if (digits.size() == 3 && (has_spaced_comma || digits.front() == '0')) return true;
  }
  return false;
}

class ComparisonParser {
 public:
  ComparisonParser(const Attribute& attribute, Lexer& lexer)
      : attribute_(&attribute), lexer_(&lexer), text_(spelling_of(attribute.name)) {}

  Comparison parse(std::size_t index) {
    Intervals codes = attribute_->type == Type::set ? member() : test();
    return {index, std::move(codes), std::move(text_), std::move(warning_), {}, asks_missing_};
  }

 private:
  Intervals member() {
    if (!accept("has")) lexer_->expected("'has' after the set " + attribute_->name);
    return intervals_of(equal_codes());
  }

  Intervals test() {
    if (const std::size_t offset = lexer_->peek().offset; lexer_->accept_word("is")) return missing(offset);
    if (accept("=")) return intervals_of(equal_codes());
    if (accept("!=")) return all_but(intervals_of(equal_codes()));
    if (accept("in")) return list();
    if (accept_ordering("<")) return under(constant(/*starts_day=*/true));
    if (accept_ordering("<=")) return up_to(constant());
    if (accept_ordering(">")) return all_but(up_to(constant()));
    if (accept_ordering(">=")) return all_but(under(constant(/*starts_day=*/true)));
    if (accept_ordering("between")) return between();
    if (accept("not")) {
      if (accept("in")) return all_but(list());
      if (accept_ordering("between")) return all_but(between());
      lexer_->expected("'in' or 'between' after 'not'");
    }
    if (attribute_->type == Type::boolean) return {{1, 1}};
    const std::string operators = has_order() ? "=, !=, <, <=, >, >=, 'in' or 'between'" : "=, != or 'in'";
    lexer_->expected(operators + " after the " + std::string(name_of(attribute_->type)) + " " +
                     attribute_->name);
  }

  Intervals missing(std::size_t offset) {
    text_ += " is";
    const bool negated = accept("not");
    if (!lexer_->accept_word("missing")) lexer_->expected("'missing' or 'not missing' after 'is'");
    if (!attribute_->optional) {
      located(lexer_->source(), offset, [&] {
        refuse_attribute(attribute_->name,
                         attribute_->name + R"( is never missing, as it is not "optional")");
      });
    }
    text_ += " missing";
    asks_missing_ = true;
    return {negated ? Interval{0, attribute_->last_value()} : Interval{attribute_->top(), attribute_->top()}};
  }

  Intervals list() {
    lexer_->expect("(");
    text_ += " (";
    Codes codes;
    const std::size_t start = lexer_->peek().offset;
    while (true) {
      for (const std::uint64_t code : equal_codes()) codes.push_back(code);
      if (lexer_->at(")")) break;
      if (!lexer_->accept(",")) lexer_->expected("',' or ')'");
      text_ += ",";
    }
    if (is_number() && may_group_thousands(lexer_->source().substr(start, lexer_->peek().offset - start)))
      note_warning("every comma of its list is read as the end of a number; write thousands without one");
    lexer_->expect(")");
    text_ += ")";
    return intervals_of(std::move(codes));
  }

  Intervals between() {
    const Intervals from = all_but(under(constant(/*starts_day=*/true)));
    if (!accept("and")) lexer_->expected("'and' and the upper end");
    const Intervals to = up_to(constant());
    if (from.empty() || to.empty() || from[0].low > to[0].high) return {};
    return {{from[0].low, to[0].high}};
  }

  /// Returns the code of the next constant, or none if it lies off the scale.
  Codes equal_codes() {
    const Place place = constant();
    return place.exact ? Codes{place.code} : Codes{};
  }

  Place constant(bool starts_day = false) {
    const Token token = lexer_->word("a value of " + attribute_->name);
    Place place = lexer_->reading(token, [&] { return place_of(token.text, starts_day); });
    note_warning(place.warning);
    text_ += (text_.back() == '(' ? "" : " ") + spelling_of(place.text);
    return place;
  }

  [[nodiscard]] bool has_order() const { return attribute_->scale || attribute_->ordered; }
  [[nodiscard]] bool is_number() const { return attribute_->type == Type::number; }

  void note_warning(const std::optional<std::string>& warning) {
    if (warning && !warning_) warning_ = attribute_->name + ": " + *warning;
  }

  // A record of 23:59 is stored as its day, so only `<` and `>=` can compare it with that day's midnight.
  [[nodiscard]] Place place_of(const std::string& text, bool starts_day) const {
    Place place = attribute_->locate(text);
    if (attribute_->scale && attribute_->scale->has_hours()) {
      check_time(text, place, starts_day);
    } else if (place.past_midnight || (place.has_time && attribute_->round_down && !starts_day)) {
      refuse_attribute(attribute_->name, attribute_->name +
                                             " has no hours, so it cannot be compared with the time in " +
                                             shown(text) + "; write a date alone, such as " + place.text);
    }
    return place;
  }

  // A record of 10:59 may be stored as 10:00, which would pass a test for `<= 10:15`.
  void check_time(const std::string& text, const Place& place, bool starts_day) const {
    const std::string& name = attribute_->name;
    if (!place.has_time && !starts_day) {
      refuse_attribute(name, name + " has hours, so " + shown(text) +
                                 " may mean that day or its start; write a time, "
                                 "or use a date alone only after < or >=");
    }
    if (attribute_->round_down && !place.exact && !place.below && !place.above) {
      refuse_attribute(name, name + " is rounded down to the " + attribute_->scale->range().step +
                                 ", so it cannot be compared with the time in " + shown(text) +
                                 "; write one such as " + attribute_->text_of(place.code));
    }
  }

  bool accept(std::string_view symbol) {
    if (!lexer_->accept(symbol)) return false;
    text_.append(" ").append(symbol);
    return true;
  }

  bool accept_ordering(std::string_view symbol) {
    if (lexer_->at(symbol) && !has_order()) {
      located(lexer_->source(), lexer_->peek().offset, [&] {
        refuse_attribute(attribute_->name,
                         "the values of " + attribute_->name + " have no order; use =, != or 'in (...)'" +
                             (attribute_->type == Type::enumeration ? R"(, or declare it "ordered")" : ""));
      });
    }
    return accept(symbol);
  }

  [[nodiscard]] Intervals all_but(const Intervals& codes) const {
    return complement(codes, attribute_->last_value());
  }

  const Attribute* attribute_;
  Lexer* lexer_;
  std::string text_;
  std::optional<std::string> warning_;
  bool asks_missing_ = false;
};

[[noreturn]] void refuse_negated_text(const Attribute& attribute, const Lexer& lexer, std::size_t offset) {
  const std::string message =
      attribute.name + " has the type " + std::string(name_of(attribute.type)) +
      ", whose tests cannot be negated: a key can only name the values that it admits; to use '!=' or 'not', "
      "list the values in " +
      (attribute.has_members() ? "a set or an enum" : "an enum");
  refuse_at(lexer.source(), offset, DetailedError(Error(Cause::request, message)).about(attribute.name));
}

Comparison parse_text_test(const Attribute& attribute, std::size_t index, Lexer& lexer) {
  Comparison test{index, {}, spelling_of(attribute.name), {}, {}};
  const auto take_text = [&] {
    const Token token = lexer.word("a value of " + attribute.name);
    const std::string text = lexer.reading(token, [&] {
      if (trim(token.text).empty())
        refuse_attribute(attribute.name, attribute.name + " is never empty: an empty text is one left out");
      return about(attribute.name, [&] { return read_text(token.text, attribute.has_members()); });
    });
    // Any text is a valid value, so a wrong kind of quote would otherwise give a key that opens nothing.
    const std::string_view written = lexer.source().substr(token.offset);
    if (written.starts_with('\'') || starts_with_curly_quote(written))
      lexer.reading(token, [&] { refuse_attribute(attribute.name, shown(text) + " starts with a quote"); });
    test.texts.push_back(fold(text));
    test.text +=
        text.starts_with('\'') || starts_with_curly_quote(text) ? in_quotes(text) : spelling_of(text);
  };

  if (lexer.at("!=") || lexer.at("not")) refuse_negated_text(attribute, lexer, lexer.peek().offset);
  const std::string sign = attribute.has_members() ? "has" : "=";
  if (lexer.accept(sign)) {
    test.text += " " + sign + " ";
    take_text();
    return test;
  }
  if (attribute.has_members()) lexer.expected("'has' after the tags " + attribute.name);
  if (!lexer.accept("in")) lexer.expected("= or 'in' after the text " + attribute.name);
  lexer.expect("(");
  do {
    test.text += test.texts.empty() ? " in (" : ", ";
    take_text();
  } while (lexer.accept(","));
  if (!lexer.accept(")")) lexer.expected("',' or ')'");
  test.text += ")";
  return test;
}

}  // namespace

std::vector<Interval> complement(const std::vector<Interval>& intervals, std::uint64_t top) {
  std::vector<Interval> gaps;
  std::uint64_t from = 0;
  for (const Interval& interval : intervals) {
    if (interval.low > from) gaps.push_back({from, interval.low - 1});
    if (interval.high == top) return gaps;
    from = interval.high + 1;
  }
  gaps.push_back({from, top});
  return gaps;
}

Comparison parse_comparison(const Schema& schema, const Token& name, bool negated, Lexer& lexer) {
  const std::size_t index = lexer.reading(name, [&] { return schema.index_of(name.text); });
  const Attribute& attribute = schema.attributes()[index];
  if (!attribute.is_text()) return ComparisonParser(attribute, lexer).parse(index);
  if (negated) refuse_negated_text(attribute, lexer, name.offset);
  return parse_text_test(attribute, index, lexer);
}

}  // namespace latcrypt::policy
