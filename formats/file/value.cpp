#include "file/value.hpp"

#include <algorithm>

#include "latcrypt/error.hpp"

namespace latcrypt::file {

Value Value::real(double number) {
  Value value;
  value.type_ = Type::real;
  value.real_ = number;
  return value;
}

Value Value::list(std::vector<Value> items) {
  Value value;
  value.type_ = Type::list;
  value.children_ = std::move(items);
  return value;
}

Value Value::object(std::initializer_list<std::pair<std::string_view, Value>> fields) {
  Value value;
  for (const auto& [name, field] : fields) value.set(name, field);
  return value;
}

Value& Value::set(std::string_view name, Value value) {
  expect(Type::object);
  value.name_ = name;
  const auto old = std::ranges::find(children_, name, &Value::name_);
  if (old == children_.end()) {
    children_.push_back(std::move(value));
  } else {
    *old = std::move(value);
  }
  return *this;
}

Value& Value::erase(std::string_view name) {
  expect(Type::object);
  std::erase_if(children_, [&](const Value& field) { return field.name_ == name; });
  return *this;
}

Value& Value::push(Value item) {
  expect(Type::list);
  children_.push_back(std::move(item));
  return *this;
}

bool Value::has(std::string_view name) const {
  return std::ranges::find(fields(), name, &Value::name_) != children_.end();
}

const Value& Value::operator[](std::string_view name) const {
  const auto field = std::ranges::find(fields(), name, &Value::name_);
  if (field == children_.end()) {
    throw Error(Cause::damaged, "damaged: the header lacks the field \"" + std::string(name) + "\"");
  }
  return *field;
}

const std::vector<Value>& Value::fields() const {
  expect(Type::object);
  return children_;
}

const std::vector<Value>& Value::items() const {
  expect(Type::list);
  return children_;
}

const std::string& Value::text() const {
  expect(Type::text);
  return text_;
}

bool Value::flag() const {
  expect(Type::flag);
  return number_ != 0;
}

std::uint64_t Value::number(std::uint64_t least, std::uint64_t most) const {
  expect(Type::number);
  const auto number = static_cast<std::uint64_t>(number_);
  if (number_ < 0 || number < least || number > most) refuse();
  return number;
}

Bytes Value::bytes(std::size_t size) const {
  constexpr std::string_view kDigits = "0123456789abcdef";
  if (text().size() != 2 * size || text_.find_first_not_of(kDigits) != std::string::npos) refuse();
  Bytes bytes(size);
  for (std::size_t i = 0; i < size; ++i) {
    bytes[i] = static_cast<std::uint8_t>(16 * kDigits.find(text_[2 * i]) + kDigits.find(text_[2 * i + 1]));
  }
  return bytes;
}

Digest Value::digest() const {
  Digest digest;
  std::ranges::copy(bytes(digest.size()), digest.begin());
  return digest;
}

void Value::refuse() const {
  throw Error(Cause::damaged, "damaged: the header's field \"" + name_ + "\" has a wrong value");
}

void Value::expect(Type type) const {
  if (type_ != type) refuse();
}

}  // namespace latcrypt::file
