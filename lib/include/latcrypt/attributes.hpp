#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "latcrypt/export.hpp"

namespace latcrypt {

namespace api {

template <class... Args>
concept NameAndValue = sizeof...(Args) == 2 && (std::convertible_to<Args, std::string_view> && ...);

template <class T>
concept StringLiteral =
    std::is_array_v<std::remove_reference_t<T>> && std::is_const_v<std::remove_reference_t<T>>;

/// A type that converts to this class converts to any class, as a JSON value does.
struct UnknownVector : std::vector<std::string> {};

}  // namespace api

// clang-tidy 14 does not see that constraints keep these templates from hiding the copy constructors, and
// clang-format 14 runs a constraint into its declaration.
// NOLINTBEGIN(bugprone-forwarding-reference-overload)
// clang-format off

/// One attribute of a record: {"name", "value"}, "name=value", or a bare "name" for a bool that is true.
class LATCRYPT_API Attribute {
 public:
  /// Throws Cause::request if the name holds an equals sign, as no attribute's does.
  Attribute(std::string_view name, std::string_view value);
  /// A value is text. As a std::string, {"wind", 3} would be "win".
  template <api::StringLiteral Name, class Number>
    requires(std::is_arithmetic_v<Number> && !std::same_as<Number, std::size_t>)
  Attribute(Name&&, Number) = delete;

  // An entry may also be written in any way that makes a std::string.
  Attribute() = default;
  Attribute(std::initializer_list<char> entry) : entry_(entry) {}
  template <std::convertible_to<std::string> Text>
  Attribute(Text&& entry) : entry_(text(std::forward<Text>(entry))) {}
  template <class... Args>
    requires(sizeof...(Args) > 1 &&
             !api::NameAndValue<Args...> && std::constructible_from<std::string, Args...>)
  Attribute(Args... args) : entry_(std::make_from_tuple<std::string>(std::forward_as_tuple(args...))) {}
  /// Two pointers into one string are the ends of an entry. Any other two are a name and a value.
  template <std::convertible_to<const char*> First, std::convertible_to<const char*> Last>
    requires(!api::StringLiteral<First> && std::is_pointer_v<std::remove_reference_t<Last>>)
  Attribute(First&& first, Last&& last) : entry_(range_or_pair(first, last)) {}

  /// Returns "name=value", or "name".
  [[nodiscard]] const std::string& entry() const { return entry_; }

 private:
  static std::string text(std::string entry) { return entry; }
  static std::string range_or_pair(const char* first, const char* last) {
    const char* end = first;
    while (std::less<>()(end, last) && *end != '\0') ++end;
    return end == last && end != first ? std::string(first, last)
                                       : Attribute(std::string_view(first), last).entry_;
  }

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

  // These stand for the vector's constructors. Inheriting them would make every braced list ambiguous.
  template <std::convertible_to<std::vector<std::string>> Entries>
    requires(!std::derived_from<std::remove_cvref_t<Entries>, Attributes> &&
             !std::convertible_to<Entries, api::UnknownVector>)
  Attributes(Entries&& entries) : vector(plain(std::forward<Entries>(entries))) {}
  explicit Attributes(const allocator_type& /*allocator*/) {}
  explicit Attributes(size_type count, const allocator_type& /*allocator*/ = {}) : vector(count) {}
  Attributes(size_type count, const std::string& entry, const allocator_type& /*allocator*/ = {})
      : vector(count, entry) {}
  Attributes(Attributes entries, const allocator_type& /*allocator*/) : vector(std::move(entries)) {}
  template <class Iterator>
    requires std::constructible_from<std::string, decltype(*std::declval<Iterator&>())>
  Attributes(Iterator first, Iterator last, const allocator_type& /*allocator*/ = {}) : vector(first, last) {}

  void push_back(const Attribute& attribute) { vector::push_back(attribute.entry()); }
  template <class... Args>
  std::string& emplace_back(Args&&... args) {
    if constexpr (api::NameAndValue<Args...>) {
      return vector::emplace_back(Attribute(std::forward<Args>(args)...).entry());
    } else {
      return vector::emplace_back(std::forward<Args>(args)...);
    }
  }

 private:
  static vector plain(vector entries) { return entries; }
};

// clang-format on
// NOLINTEND(bugprone-forwarding-reference-overload)

}  // namespace latcrypt
