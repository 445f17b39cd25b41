#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "latcrypt/bytes.hpp"
#include "policy/attribute.hpp"
#include "policy/diagram.hpp"

namespace latcrypt::policy {

inline constexpr std::size_t kMaxSchemaBytes = std::size_t{4} << 20;

/// A schema has typed attributes, and their places on the wires.
///
/// Errors are Cause::request unless stated. Those about a text start with its line and column; the caller
/// adds the name of the file.
class Schema {
 public:
  /// Reads JSON as a user wrote it.
  static Schema parse(std::string_view json);
  static Schema of_bools(std::span<const std::string> names);
  /// Throws Cause::damaged unless `text` is what canonical() writes.
  static Schema from_canonical(std::string_view text);

  /// Returns one line of JSON, the same for every spelling of this schema, and at most kMaxSchemaBytes long.
  [[nodiscard]] std::string canonical() const;
  /// Returns the same JSON with a line for each attribute.
  [[nodiscard]] std::string pretty() const;
  /// The layout says how codes sit on wires. It holds no name, and an extension leaves it as it is.
  [[nodiscard]] Bytes layout() const;

  [[nodiscard]] const std::vector<Attribute>& attributes() const { return attributes_; }
  [[nodiscard]] const Names& names() const { return names_; }
  /// Throws, with the nearest name, if there is no such attribute.
  [[nodiscard]] std::size_t index_of(std::string_view name) const;
  [[nodiscard]] std::size_t wires() const;
  /// Padding is not counted.
  [[nodiscard]] std::size_t bits() const { return bits_; }
  /// Says whether an attribute is a `text` or `tags`. Such a schema may have no wire.
  [[nodiscard]] bool has_texts() const { return text_attributes_ > 0; }
  /// Throws if has_texts(), for the schemes that have only wires.
  void require_no_texts() const;
  /// Throws if an attribute is restricted, for the schemes whose keys have no policy.
  void require_none_restricted() const;
  /// Returns a mask for each wire, whose bit v says that a record of this schema, or of any extension, can
  /// have the value v there.
  [[nodiscard]] std::vector<std::uint16_t> carriable() const;

  /// Throws unless `next` differs from this schema only by new values at the end of enums and sets, and by
  /// gaining the keys `ordered`, `order` and `restricted`.
  void check_extension(const Schema& next) const;
  /// Here `next` may also append attributes. Returns it with the appended bits starting on a new wire, and
  /// with every earlier attribute where this schema has it.
  [[nodiscard]] Schema appended(const Schema& next) const;
  /// Returns the name of an attribute that the extension `next` restricts and this schema does not, if any.
  /// The keys that are out would ignore the restriction, so the caller must refuse it unless it knows of
  /// none.
  [[nodiscard]] std::optional<std::string> newly_restricted(const Schema& next) const;

 private:
  Schema() = default;
  void add(Attribute attribute);
  void check_whole() const;

  std::vector<Attribute> attributes_;
  Names names_;
  std::size_t bits_ = 0;
  std::size_t end_ = 0;
  std::size_t text_attributes_ = 0;
};

}  // namespace latcrypt::policy
