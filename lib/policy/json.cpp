#include "policy/json.hpp"

#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

constexpr std::size_t kMaxDepth = 8;

/// Names what people write that JSON forbids, if the fault at `at` is such a thing.
std::string_view common_mistake_at(std::string_view text, std::size_t at) {
  const std::string_view before = trim(text.substr(0, at));
  const std::string_view rest = text.substr(at);
  if (trim(text).empty()) return "it is empty";
  if (rest.starts_with('#') || rest.starts_with('/')) return "it cannot have comments";
  if (before.ends_with(',') && (rest.starts_with(']') || rest.starts_with('}')))
    return "take out the comma before this";
  if (rest.starts_with('\'') || starts_with_curly_quote(rest))
    return "only straight double quotes (\") quote";
  return "";
}

/// Receives the parser's events. They carry no position, so it asks the stream how far the parser has read.
class TreeBuilder {
 public:
  explicit TreeBuilder(std::string_view text) : text_(text), stream_(std::string(text)), open_(1) {}

  Json build() {
    nlohmann::json::sax_parse(stream_, this);
    return std::move(open_.front().items.front());
  }

  bool null() { return add(Json::Kind::null, "null"); }
  bool boolean(bool value) { return add(Json::Kind::boolean, value ? "true" : "false"); }
  bool number_integer(std::int64_t /*value*/) { return add_number(); }
  bool number_unsigned(std::uint64_t /*value*/) { return add_number(); }
  bool number_float(double /*value*/, const std::string& /*in_locale*/) { return add_number(); }
  bool string(const std::string& value) { return add(Json::Kind::string, value); }
  bool key(const std::string& value) { return string(value); }
  static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Json::Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Json::Kind::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool parse_error(std::size_t read, const std::string& /*token*/, const nlohmann::json::exception& error) {
    if (const std::string_view mistake = common_mistake_at(text_, std::min(read - 1, text_.size()));
        !mistake.empty())
      refuse_at(text_, read - 1, "this is not valid JSON: " + std::string(mistake));
    // The library writes "... while parsing X - CAUSE; last read: 'RAW BYTES'".
    const std::string what = error.what();
    const std::size_t dash = what.find(" - ");
    const std::string cause = dash == std::string::npos ? "a number is too large" : what.substr(dash + 3);
    refuse_at(text_, read - 1, "this is not valid JSON: " + cause.substr(0, cause.find("; last read")));
  }

 private:
  /// Returns where the token that the parser has just read starts.
  std::size_t pass_token() {
    const std::size_t start = text_.find_first_not_of(" \t\r\n:,", passed_);
    passed_ = static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    return start;
  }

  bool add(Json::Kind kind, const std::string& text) {
    open_.back().items.push_back({kind, text, pass_token(), {}});
    return true;
  }

  bool add_number() {
    const std::size_t start = pass_token();
    std::string_view rest = text_.substr(start);
    const std::string_view digits = take_run(rest, "+-.0123456789eE");
    // The parser has looked one byte past the number.
    passed_ = start + digits.size();
    open_.back().items.push_back({Json::Kind::number, std::string(digits), start, {}});
    return true;
  }

  bool open(Json::Kind kind) {
    const std::size_t start = pass_token();
    if (open_.size() > kMaxDepth) refuse_at(text_, start, "this is nested deeper than any schema");
    open_.push_back({kind, "", start, {}});
    return true;
  }

  bool close() {
    pass_token();
    Json closed = std::move(open_.back());
    open_.pop_back();
    open_.back().items.push_back(std::move(closed));
    return true;
  }

  std::string_view text_;
  std::istringstream stream_;
  std::size_t passed_ = 0;
  /// The first holds the document as its one item.
  std::vector<Json> open_;
};

}  // namespace

Json read_json(std::string_view text) { return TreeBuilder(text).build(); }

}  // namespace latcrypt::policy
