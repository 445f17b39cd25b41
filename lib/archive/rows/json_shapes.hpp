#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "policy/schema.hpp"

namespace latcrypt::archive {

/// Picks the attributes' values out of a line of JSON without parsing it, which would take most of the time
/// of sealing. A line's shape is its text without the strings and numbers that are values. If those are
/// valid, and the parser has accepted another line of that shape, then it would accept this one, with the
/// same members.
class JsonShapes {
 public:
  explicit JsonShapes(const policy::Schema& schema) : schema_(schema) {}

  /// Lines that get the same key have the same members, and the same values for the attributes. Returns false
  /// if the shape is unknown, or if a value has a rare spelling, such as an exponent or \u.
  bool find_key(std::string_view line, std::string& key);
  /// The parser must have accepted the line.
  void learn(std::string_view line);

 private:
  struct Shape {
    std::string id;
    /// These index `values_`.
    std::vector<std::size_t> attribute_values;
  };

  bool split(std::string_view line);

  const policy::Schema& schema_;
  std::unordered_map<std::string, Shape> shapes_;
  /// split() fills these. NUL, which no table holds, stands in the shape for each value.
  std::string shape_;
  std::vector<std::string_view> values_;
};

}  // namespace latcrypt::archive
