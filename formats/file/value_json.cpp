// Values as JSON text. This is the layer's one file that includes the JSON library.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "file/value.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::file {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMaxDepth = 8;
constexpr std::size_t kMaxFields = 256;

[[noreturn]] void malformed_header() {
  throw Error(Cause::damaged, "damaged: the header is not well formed");
}

// Headers are printable ASCII, so no string from one can put a control character in a message.
const std::string& checked_ascii(const std::string& text) {
  if (!std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) malformed_header();
  return text;
}

Value from_json(const Json& json, std::size_t depth) {
  if (json.is_string()) return checked_ascii(json.get_ref<const std::string&>());
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (depth == kMaxDepth) malformed_header();
  if (json.is_array()) {
    Value list = Value::list();
    for (const Json& item : json) list.push(from_json(item, depth + 1));
    return list;
  }
  if (!json.is_object() || json.size() > kMaxFields) malformed_header();
  Value object;
  for (const auto& field : json.items())
    object.set(checked_ascii(field.key()), from_json(field.value(), depth + 1));
  return object;
}

std::string quoted_json(const std::string& text) {
  return Json(text).dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

std::string new_line(std::size_t depth) { return "\n" + std::string(2 * depth, ' '); }

}  // namespace

Value Value::parse(std::string_view json) {
  Value value = from_json(Json::parse(json, nullptr, /*allow_exceptions=*/false), 0);
  // One spelling for each value: this refuses whitespace, repeated keys and numbers past 63 bits.
  if (value.canonical() != json) malformed_header();
  return value;
}

std::string Value::canonical() const {
  std::string out;
  write(out, false, 0);
  return out;
}

std::string Value::pretty() const {
  std::string out;
  write(out, true, 0);
  return out;
}

std::string Value::scalar_json() const {
  if (type_ == Type::text) return quoted_json(text_);
  if (type_ == Type::real) return Json(real_).dump();
  if (type_ == Type::flag) return number_ != 0 ? "true" : "false";
  return std::to_string(number_);
}

void Value::write(std::string& out, bool indented, std::size_t depth) const {
  if (type_ != Type::object && type_ != Type::list) {
    out += scalar_json();
    return;
  }
  const bool named = type_ == Type::object;
  std::vector<const Value*> order(children_.size());
  std::ranges::transform(children_, order.begin(), [](const Value& child) { return &child; });
  if (named && !indented) std::ranges::sort(order, {}, &Value::name_);

  out += named ? '{' : '[';
  for (const Value* child : order) {
    if (child != order.front()) out += ',';
    if (indented) out += new_line(depth + 1);
    if (named) out += quoted_json(child->name_) + (indented ? ": " : ":");
    child->write(out, indented, depth + 1);
  }
  if (indented && !order.empty()) out += new_line(depth);
  out += named ? '}' : ']';
}

}  // namespace latcrypt::file
