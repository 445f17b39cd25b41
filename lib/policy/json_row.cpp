#include "policy/json_row.hpp"

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <utility>

#include <fmt/core.h>
#include "policy/text.hpp"
#include "table/csv.hpp"

namespace latcrypt::policy {
namespace {

/// The parser copies its input iterator, so this one keeps its position outside, where we can read it.
struct SharedCursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return **position; }
  SharedCursor& operator++() {
    ++*position;
    return *this;
  }
  bool operator==(const SharedCursor& other) const { return *position == *other.position; }

  const char** position;
};

/// Receives the parser's events, and keeps nothing of what is nested in a member.
class MemberReader {
 public:
  explicit MemberReader(std::string_view line) : line_(line), position_(line.data()) {}

  std::vector<Member> read() {
    if (!trim(line_).starts_with('{')) refuse("the line is not a JSON object, as the first is");
    constexpr std::size_t kUsualMembers = 8;
    members_.reserve(kUsualMembers);
    const char* end = line_.data() + line_.size();
    nlohmann::json::sax_parse(SharedCursor{&position_}, SharedCursor{&end}, this);
    return std::move(members_);
  }

  bool null() { return add(Cell::Kind::null, "", pass_token()); }
  bool boolean(bool value) { return add(Cell::Kind::text, value ? "true" : "false", pass_token()); }
  bool number_integer(std::int64_t /*value*/) { return add_number(); }
  bool number_unsigned(std::uint64_t /*value*/) { return add_number(); }
  bool number_float(double /*value*/, const std::string& /*in_locale*/) { return add_number(); }
  bool string(const std::string& value) { return add(Cell::Kind::text, value, pass_token()); }
  static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Cell::Kind::nested); }
  bool start_array(std::size_t /*size*/) { return open(Cell::Kind::list); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(const std::string& name) {
    const std::string_view written = pass_token();
    if (depth_ > 1) return true;
    count_cell();
    members_.push_back({name, {}, written, {}});
    return true;
  }

  bool parse_error(std::size_t read, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) {
    if (read > line_.size()) refuse("the JSON object is not closed; JSON Lines has a whole one on each line");
    if (!is_utf8(line_)) refuse("the line is not UTF-8 text; save it as UTF-8");
    const std::string_view rest = line_.substr(std::max<std::size_t>(read, 1) - 1);
    if (rest.starts_with("NaN") || rest.starts_with("Infinity"))
      refuse(fmt::format("JSON has no NaN or Infinity, as at byte {} of the line; write null", read));
    refuse(fmt::format("the line is not valid JSON, at its byte {}", read));
  }

 private:
  /// Returns the token that the parser has just read.
  std::string_view pass_token() {
    const auto is_between_tokens = [](char c) { return c == ' ' || c == '\t' || c == ':' || c == ','; };
    std::size_t start = std::exchange(passed_, static_cast<std::size_t>(position_ - line_.data()));
    while (start < passed_ && is_between_tokens(line_[start])) ++start;
    return line_.substr(start, passed_ - start);
  }

  void count_cell() {
    if (++cells_ > table::kMaxColumns)
      refuse(fmt::format("the row is over the limit of {} cells", table::kMaxColumns));
  }

  bool add(Cell::Kind kind, std::string_view text, std::string_view written) {
    if (depth_ == 0) return true;
    Member& member = members_.back();
    if (depth_ == 1) {
      member.cell = {kind, std::string(text)};
      member.written_value = written;
    } else if (kind != Cell::Kind::text && kind != Cell::Kind::number) {
      member.cell.kind = Cell::Kind::nested;
    } else if (member.cell.kind == Cell::Kind::list) {
      count_cell();
      member.cell.items.emplace_back(text);
    }
    return true;
  }

  bool add_number() {
    std::string_view rest = pass_token();
    const std::string_view digits = take_run(rest, "+-.0123456789eE");
    // The parser has looked one byte past the number.
    passed_ -= rest.size();
    return add(Cell::Kind::number, digits, digits);
  }

  bool open(Cell::Kind kind) {
    add(kind, "", pass_token());
    ++depth_;
    return true;
  }

  bool close() {
    const std::string_view bracket = pass_token();
    if (--depth_ == 1) members_.back().written_value = {members_.back().written_value.begin(), bracket.end()};
    return true;
  }

  std::string_view line_;
  const char* position_;
  std::size_t passed_ = 0;
  std::size_t depth_ = 0;
  std::size_t cells_ = 0;
  std::vector<Member> members_;
};

}  // namespace

std::vector<Member> read_members_of(std::string_view line) { return MemberReader(line).read(); }

}  // namespace latcrypt::policy
