#pragma once

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "latcrypt/export.hpp"

namespace latcrypt {

/// One attribute of a record: {"name", "value"}, "name=value", or a bare "name" for a bool that is true.
class LATCRYPT_API Attribute {
 public:
  Attribute(const char* entry) : entry_(entry) {}
  Attribute(std::string entry) : entry_(std::move(entry)) {}
  /// Throws Cause::request if the name holds an equals sign, as no attribute's does.
  Attribute(std::string_view name, std::string_view value);

  /// As "name=value", or "name".
  [[nodiscard]] const std::string& entry() const { return entry_; }

 private:
  std::string entry_;
};

/// The attributes of one record, such as {{"weather", "snow"}, "wind=3", "public"}. A set takes an entry for
/// each member. Functions take the base class, so a plain vector of entries serves too.
class Attributes : public std::vector<std::string> {
 public:
  Attributes() = default;
  Attributes(std::initializer_list<Attribute> attributes) {
    for (const Attribute& attribute : attributes) push_back(attribute);
  }
  Attributes(std::vector<std::string> entries) : vector(std::move(entries)) {}
  explicit Attributes(std::size_t count) : vector(count) {}
  Attributes(std::size_t count, const std::string& entry) : vector(count, entry) {}
  template <std::input_iterator Iterator>
  requires std::constructible_from<std::string, std::iter_reference_t<Iterator>> Attributes(Iterator first,
                                                                                            Iterator last)
      : vector(first, last) {}

  void push_back(const Attribute& attribute) { vector::push_back(attribute.entry()); }
};

}  // namespace latcrypt
