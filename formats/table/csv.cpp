#include "table/csv.hpp"

#include <algorithm>
#include <utility>

#include "base/byte_order_mark.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::table {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{64} << 10;

[[noreturn]] void refuse(std::size_t line, const std::string& cause) {
  throw Error(Cause::request, "line " + std::to_string(line) + ": " + cause);
}

/// Follows a row's characters. A quote opens only at the start of a field, so 5" in a bare field is plain
/// text.
class Scanner {
 public:
  enum class Role : std::uint8_t { content, markup, separator, stray };

  explicit Scanner(std::string_view separators) : separators_(separators) {}

  [[nodiscard]] bool in_quotes() const { return state_ == State::quoted; }

  Role feed(char c) {
    if (state_ == State::quoted) return c == '"' ? enter(State::quote_seen, Role::markup) : Role::content;
    if (std::ranges::find(separators_, c) != separators_.end()) return enter(State::start, Role::separator);
    if (state_ == State::bare) return Role::content;

    const bool blank = c == ' ' || c == '\t';
    if (state_ == State::start) {
      if (blank) return Role::markup;
      return c == '"' ? enter(State::quoted, Role::markup) : enter(State::bare, Role::content);
    }
    if (state_ == State::quote_seen && c == '"') return enter(State::quoted, Role::content);
    return enter(State::closed, blank ? Role::markup : Role::stray);
  }

 private:
  enum class State : std::uint8_t { start, bare, quoted, quote_seen, closed };

  Role enter(State state, Role role) {
    state_ = state;
    return role;
  }

  std::string_view separators_;
  State state_ = State::start;
};

void trim(std::string& field) {
  field.erase(field.find_last_not_of(" \t") + 1);
  field.erase(0, field.find_first_not_of(" \t"));
}

}  // namespace

std::optional<std::vector<std::string>> split(std::string_view text, char separator) {
  std::vector<std::string> fields(1);
  Scanner scanner({&separator, 1});
  for (const char c : text) {
    const Scanner::Role role = scanner.feed(c);
    if (role == Scanner::Role::content) fields.back() += c;
    if (role == Scanner::Role::separator) fields.emplace_back();
    if (role == Scanner::Role::stray || fields.size() > kMaxColumns) return std::nullopt;
  }
  if (scanner.in_quotes()) return std::nullopt;
  std::ranges::for_each(fields, trim);
  return fields;
}

std::vector<std::string> fields_of(const Row& row, char separator) {
  auto fields = split(row.text, separator);
  if (!fields) {
    refuse(row.line,
           "text follows a closing quote (write a quote inside a cell as \"\"), or the row has over " +
               std::to_string(kMaxColumns) + " cells");
  }
  return std::move(*fields);
}

CsvReader::CsvReader(Source& source) : source_(&source), buffer_(kBufferBytes) {}

bool CsvReader::next(Row& row) {
  while (next_text(row)) {
    row.fields = fields_of(row, separator_.value_or(','));
    if (!std::ranges::all_of(row.fields, &std::string::empty)) return true;
  }
  return false;
}

bool CsvReader::next_text(Row& row) {
  if (!ahead_.empty()) {
    row = std::move(ahead_.front());
    ahead_.pop_front();
    return true;
  }
  const std::string filler = std::string(" \t").append(separators());
  row.fields.clear();
  while (read_text(row)) {
    if (row.text.find_first_not_of(filler) != std::string::npos) return true;
  }
  return false;
}

std::string_view CsvReader::separators() const {
  return separator_ ? std::string_view(&*separator_, 1) : kSeparators;
}

std::optional<char> CsvReader::take() {
  if (position_ == filled_ && !ended_) {
    position_ = 0;
    filled_ = source_->read(buffer_);
    ended_ = filled_ == 0;
  }
  if (ended_) return std::nullopt;
  return static_cast<char>(buffer_[position_++]);
}

bool CsvReader::read_text(Row& row) {
  row.text.clear();
  row.line = line_;
  Scanner scanner(separators());
  while (const std::optional<char> taken = take()) {
    const char c = *taken;
    // The LF of a CRLF is dropped when it comes, rather than waited for.
    const bool ends_crlf = std::exchange(after_return_, c == '\r') && c == '\n';
    if (c == '\r' || c == '\n') {
      if (!ends_crlf) ++line_;
      if (!scanner.in_quotes() && ends_crlf) continue;
      if (!scanner.in_quotes()) return true;
    }
    if (c == '\0')
      refuse(line_, "this is not plain UTF-8 text, as it holds a NUL byte; save it as CSV or text in UTF-8");
    if (row.text.size() == kMaxRowBytes)
      refuse(row.line, "the row is over 16 MiB long; is a quote left open?");

    scanner.feed(c);
    row.text += c;
    if (row.text == kByteOrderMark) {
      row.text.clear();
      scanner = Scanner(separators());
    }
  }
  if (scanner.in_quotes()) refuse(row.line, "a quote is never closed");
  return !row.text.empty();
}

}  // namespace latcrypt::table
