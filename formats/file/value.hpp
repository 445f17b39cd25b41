#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/hash.hpp"

namespace latcrypt::file {

/// A JSON value, for headers and reports. An accessor throws Cause::damaged, naming the field, if a value is
/// missing, of another type or out of range, so code that reads a header needs no checks of its own.
class Value {
 public:
  enum class Type { object, list, text, number, real, flag };

  /// Makes an empty object.
  Value() = default;
  Value(std::string text) : type_(Type::text), text_(std::move(text)) {}
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char* text) : Value(std::string(text)) {}
  Value(const Digest& digest) : Value(to_hex(digest)) {}
  Value(bool flag) : type_(Type::flag), number_(flag ? 1 : 0) {}
  template <std::integral Number>
  Value(Number number) : type_(Type::number), number_(static_cast<std::int64_t>(number)) {}

  /// Only reports use this, since a header holds no fraction.
  static Value real(double number);
  static Value list(std::vector<Value> items = {});
  static Value object(std::initializer_list<std::pair<std::string_view, Value>> fields);

  /// Takes only what canonical() writes, with printable ASCII strings and whole numbers, at most 8 levels
  /// deep.
  static Value parse(std::string_view json);
  /// The canonical form has sorted keys and no whitespace.
  [[nodiscard]] std::string canonical() const;
  /// This form is indented, with keys in the order in which they were set.
  [[nodiscard]] std::string pretty() const;

  Value& set(std::string_view name, Value value);
  Value& erase(std::string_view name);
  Value& push(Value item);

  [[nodiscard]] Type type() const { return type_; }
  /// Returns the name of the field that holds this value.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool has(std::string_view name) const;
  const Value& operator[](std::string_view name) const;

  [[nodiscard]] const std::vector<Value>& fields() const;
  [[nodiscard]] const std::vector<Value>& items() const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::uint64_t number(std::uint64_t least, std::uint64_t most) const;
  /// Decodes lower-case hexadecimal.
  [[nodiscard]] Bytes bytes(std::size_t size) const;
  [[nodiscard]] Digest digest() const;

  [[noreturn]] void refuse() const;

 private:
  void expect(Type type) const;
  [[nodiscard]] std::string scalar_json() const;
  void write(std::string& out, bool indented, std::size_t depth) const;

  Type type_ = Type::object;
  std::string name_;
  std::string text_;
  std::int64_t number_ = 0;
  double real_ = 0;
  std::vector<Value> children_;
};

}  // namespace latcrypt::file
