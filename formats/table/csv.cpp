#include "table/csv.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <fmt/core.h>
#include "base/byte_order_mark.hpp"
#include "base/text.hpp"

namespace latcrypt::table {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{64} << 10;
/// Up to this length a row leaves its fields' memory to the next, which bounds what is kept.
constexpr std::size_t kMostReusedBytes = 4096;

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

  /// Has the effect of feed() on each character of a run that holds no quote.
  void feed_plain(std::string_view run) {
    if (in_quotes()) return;
    const std::size_t last = run.find_last_of(separators_);
    for (const char c : run.substr(last == std::string_view::npos ? 0 : last)) feed(c);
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

std::string_view without_blanks(std::string_view cell) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  while (!cell.empty() && is_blank(cell.front())) cell.remove_prefix(1);
  while (!cell.empty() && is_blank(cell.back())) cell.remove_suffix(1);
  return cell;
}

[[noreturn]] void refuse_line(std::size_t line, std::string_view cause) {
  refuse(fmt::format("line {}: {}", line, cause));
}

/// Returns the content of a cell that has no quote, or just the two at its ends. Most cells need no Scanner.
std::optional<std::string_view> simple_content(std::string_view written) {
  const std::size_t quote = written.find('"');
  if (quote == std::string_view::npos) return written;
  if (quote != 0 || written.find('"', 1) != written.size() - 1) return std::nullopt;
  return written.substr(1, written.size() - 2);
}

/// Removes one cell from `text`, up to its separator, and returns it as it is written.
std::string_view take_written_cell(std::string_view& text, char separator) {
  std::size_t size = std::min(text.find(separator), text.size());
  if (!simple_content(text.substr(0, size))) {
    Scanner scanner({&separator, 1});
    for (size = 0; size < text.size() && scanner.feed(text[size]) != Scanner::Role::separator;) ++size;
  }
  const std::string_view cell = text.substr(0, size);
  text.remove_prefix(size);
  return cell;
}

std::optional<std::string> unquoted(std::string_view written, char separator) {
  std::string cell;
  Scanner scanner({&separator, 1});
  for (const char c : written) {
    const Scanner::Role role = scanner.feed(c);
    if (role == Scanner::Role::content) cell += c;
    if (role != Scanner::Role::stray) continue;
    // Most programs that write tabs quote nothing, so "Spring" offer is the cell's own text.
    if (separator != '\t' || written.find_first_of("\t\r\n") != std::string_view::npos) return std::nullopt;
    cell = written;
    break;
  }
  if (scanner.in_quotes()) return std::nullopt;
  return std::string(without_blanks(cell));
}

/// Does the work of split(), in the memory that `fields` already has.
bool split_into(std::string_view text, char separator, std::vector<std::string>& fields) {
  if (separator == kBlanks) {
    const std::vector<std::string_view> words = words_of(text);
    if (words.size() > kMaxColumns) return false;
    fields.assign(words.begin(), words.end());
    return true;
  }
  const bool has_quotes = text.find('"') != std::string_view::npos;
  for (std::size_t count = 1; count <= kMaxColumns; ++count, text.remove_prefix(1)) {
    std::string& field = count <= fields.size() ? fields[count - 1] : fields.emplace_back();
    const std::string_view piece = text.substr(0, text.find(separator));
    if (const auto content = has_quotes ? simple_content(piece) : piece) {
      field.clear();
      field.append(without_blanks(*content));
      text.remove_prefix(piece.size());
    } else if (auto cell = unquoted(take_written_cell(text, separator), separator)) {
      field = std::move(*cell);
    } else {
      return false;
    }
    if (!text.empty()) continue;
    fields.resize(count);
    return true;
  }
  return false;
}

}  // namespace

std::vector<std::string_view> words_of(std::string_view line) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  line = line.substr(0, line.find('#'));
  std::vector<std::string_view> words;
  for (const char* end = line.begin();;) {
    const char* start = std::find_if_not(end, line.end(), is_blank);
    if (start == line.end()) return words;
    end = std::find_if(start, line.end(), is_blank);
    words.emplace_back(start, end);
  }
}

std::optional<std::vector<std::string>> split(std::string_view text, char separator) {
  std::vector<std::string> fields;
  if (!split_into(text, separator, fields)) return std::nullopt;
  return fields;
}

std::vector<std::string_view> written_cells(const Row& row, char separator) {
  if (separator == kBlanks) return words_of(row.text);
  std::vector<std::string_view> cells;
  cells.reserve(row.fields.size());
  for (std::string_view text = row.text;; text.remove_prefix(1)) {
    cells.push_back(take_written_cell(text, separator));
    if (text.empty()) return cells;
  }
}

void check_cell_limit(const Row& row, char separator) {
  const auto separators = static_cast<std::size_t>(std::ranges::count(row.text, separator));
  if ((separator == kBlanks ? words_of(row.text).size() : separators + 1) > kMaxColumns)
    refuse_line(row.line, fmt::format("the row is over the limit of {} cells", kMaxColumns));
}

std::vector<std::string> fields_of(const Row& row, char separator) {
  if (auto fields = split(row.text, separator)) return std::move(*fields);
  check_cell_limit(row, separator);
  refuse_line(row.line, R"(text follows a closing quote (write a quote inside a cell as ""))");
}

void for_each_line(const Row& row, char separator, const std::function<void(const Row&)>& take) {
  Row line;
  const auto end_line = [&] {
    if (!std::ranges::all_of(line.fields, &std::string::empty)) take(line);
    line.fields.clear();
  };
  const std::string ends{separator, '\r', '\n'};
  for (std::string_view text = row.text;; text.remove_prefix(1)) {
    std::string_view cell = take_written_cell(text, separator);
    if (cell.find_first_of("\r\n") == std::string_view::npos) {
      line.fields.push_back(unquoted(cell, separator).value_or(""));
    } else {
      for (std::size_t end = 0; end != std::string_view::npos; cell.remove_prefix(end + 1)) {
        end = cell.find_first_of(ends);
        if (line.fields.size() <= kMaxColumns) {
          std::string piece(cell.substr(0, end));
          std::erase(piece, '"');
          line.fields.emplace_back(without_blanks(piece));
        }
        if (end != std::string_view::npos && cell[end] != separator) end_line();
      }
    }
    if (text.empty()) return end_line();
  }
}

CsvReader::CsvReader(Source& source) : source_(&source), buffer_(kBufferBytes + 1) {}

bool CsvReader::starts_as_json() {
  std::size_t at = 0;
  for (const char c : kByteOrderMark) {
    if (peek(at) != c) break;
    ++at;
  }
  const auto next_except = [&](std::string_view blanks) {
    while (blanks.find(peek(at).value_or('\0')) != std::string_view::npos) ++at;
    return peek(at++).value_or('\0');
  };
  const char first = next_except(" \t\r\n");
  if (first != '[' && first != '{') return false;
  const char second = next_except(" \t\r\n");
  if (first == '[' && second == '{')
    refuse("this is one JSON array; write an object on each line, as jq -c '.[]' does");
  if (first == '[' || (second != '"' && second != '}')) return false;
  has_quoting_ = false;
  possible_separators_.clear();
  return true;
}

bool CsvReader::next(Row& row) {
  std::string passed;
  bool found = false;
  std::vector<std::string> spare;
  if (row.text.size() <= kMostReusedBytes) spare.swap(row.fields);
  for (std::size_t empty_line = 0; next_text(row); pass_over(row, passed)) {
    if (empty_line != 0) row.empty_line_above = empty_line;
    row.fields.swap(spare);
    // fields_of() words the refusal.
    if (!split_into(row.text, separator_, row.fields)) fields_of(row, separator_);
    found = !std::ranges::all_of(row.fields, &std::string::empty);
    if (found) break;
    if (separator_ == kBlanks) continue;  // The line is a comment.
    empty_line = row.empty_line_above != 0 ? row.empty_line_above : row.line;
  }
  if (!passed.empty()) row.before.insert(0, passed);
  return found;
}

bool CsvReader::next_text(Row& row) {
  if (!ahead_.empty()) {
    row = std::move(ahead_.front());
    ahead_.pop_front();
    return true;
  }
  const std::string filler = std::string(" \t").append(possible_separators_);
  row.fields.clear();
  row.empty_line_above = 0;
  std::string passed;
  for (; read_text(row) && row.text.find_first_not_of(filler) == std::string::npos; pass_over(row, passed)) {
    if (row.empty_line_above == 0 && row.text.find_first_of(possible_separators_) != std::string::npos)
      row.empty_line_above = row.line;
  }
  if (!passed.empty()) row.before.insert(0, passed);
  if (!row.text.empty()) return true;
  row.before = rest_ += row.before;
  return false;
}

void CsvReader::pass_over(const Row& row, std::string& passed) const {
  if (!keeps_bytes_) return;
  passed += row.bytes();
  if (passed.size() > kMaxRowBytes) refuse_line(row.line, "the empty rows up to here are over 16 MiB long");
}

void CsvReader::set_separator(char separator, bool only) {
  separator_ = separator;
  if (only && separator != kBlanks) possible_separators_ = separator;
}

// It sees no further than the buffer holds.
std::optional<char> CsvReader::peek(std::size_t ahead) {
  if (position_ == filled_) position_ = filled_ = 0;
  while (position_ + ahead >= filled_ && filled_ < kBufferBytes && !ended_) {
    const std::size_t count = source_->read(ByteSpan(buffer_).first(kBufferBytes).subspan(filled_));
    filled_ += count;
    ended_ = count == 0;
  }
  if (position_ + ahead >= filled_) return std::nullopt;
  return static_cast<char>(buffer_[position_ + ahead]);
}

std::optional<char> CsvReader::take() {
  if (position_ == filled_ && !peek(0)) return std::nullopt;
  return static_cast<char>(buffer_[position_++]);
}

// The run ends before a line end, a quote or NUL, or with the buffer, which has room for a NUL after it.
std::string_view CsvReader::take_plain_run(std::size_t most) {
  buffer_[filled_] = 0;
  const char* const start = text_of(buffer_).data() + position_;
  const std::size_t size = std::min(most, std::strcspn(start, has_quoting_ ? "\r\n\"" : "\r\n"));
  position_ += size;
  if (size > 0) after_return_ = false;
  return {start, size};
}

bool CsvReader::read_text(Row& row) {
  row.text.clear();
  row.before.clear();
  row.end.clear();
  row.line = line_;
  Scanner scanner(possible_separators_);
  while (true) {
    // A byte order mark has to be seen byte by byte.
    if (row.text.size() >= kByteOrderMark.size() || (row.text.empty() && peek(0) != kByteOrderMark.front())) {
      const std::string_view run = take_plain_run(kMaxRowBytes - row.text.size());
      row.text += run;
      // What comes before a line end cannot change whether that is quoted.
      if (has_quoting_ && buffer_[position_] != '\n' && buffer_[position_] != '\r') scanner.feed_plain(run);
    }
    const std::optional<char> taken = take();
    if (!taken) break;
    const char c = *taken;
    // The LF of a CRLF is dropped when it comes, rather than waited for.
    const bool ends_crlf = std::exchange(after_return_, c == '\r') && c == '\n';
    if (c == '\r' || c == '\n') {
      if (!ends_crlf) ++line_;
      if (!scanner.in_quotes() && ends_crlf) continue;
      if (!scanner.in_quotes()) {
        if (!keeps_bytes_) return true;
        row.end = c;
        if (c == '\r' && peek(0) == '\n') row.end += '\n';
        return true;
      }
    }
    if (c == '\0')
      refuse_line(line_,
                  "this is not plain UTF-8 text, as it holds a NUL byte; save it as CSV or text in UTF-8");
    if (row.text.size() == kMaxRowBytes)
      refuse_line(row.line, "the row is over 16 MiB long; is a quote left open?");

    if (has_quoting_) scanner.feed(c);
    row.text += c;
    if (row.text == kByteOrderMark) {
      if (keeps_bytes_ && row.before.size() < kMaxRowBytes) row.before += row.text;
      row.text.clear();
      scanner = Scanner(possible_separators_);
    }
  }
  if (scanner.in_quotes()) refuse_line(row.line, "a quote is never closed");
  return !row.text.empty();
}

}  // namespace latcrypt::table
