#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "latcrypt/export.hpp"
#include "latcrypt/handle.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt {

class Context;

namespace api {
struct SchemaState;
struct PolicyState;
}  // namespace api

/// The attributes of one record, each as "name=value", or a bare "name" for a bool that is true.
/// A set takes an entry for each member.
using Attributes = std::vector<std::string>;

/// The names, types and ranges of an authority's attributes.
class LATCRYPT_API Schema : public Handle<api::SchemaState> {
 public:
  using Handle::Handle;

  static Schema parse(std::string_view json);
  static Schema load(Source& json);
  static Schema of_bools(const std::vector<std::string>& names);

  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::size_t bits() const;
};

/// A Boolean function of a schema's attributes.
class LATCRYPT_API Policy : public Handle<api::PolicyState> {
 public:
  using Handle::Handle;

  /// Throws Cause::request, with line and column, for text that is wrong or can never hold.
  static Policy parse(const Schema& schema, std::string_view text);
  static Policy load(const Schema& schema, Source& text);

  /// How the text was understood, on one line.
  [[nodiscard]] std::string text() const;
  /// A line for each part that may not mean what its writer expects, such as a comparison that never holds.
  [[nodiscard]] std::vector<std::string> notes() const;
  /// A line for each comparison whose numbers look as if a mark grouped their thousands. None is read so.
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// The size of its decision diagram.
  [[nodiscard]] std::size_t nodes() const;
  [[nodiscard]] std::size_t longest_path() const;
  [[nodiscard]] bool always_holds() const;

  [[nodiscard]] bool holds(const Attributes& attributes) const;
  /// Copies the header line of a CSV table and the rows that the policy admits, and returns how many rows
  /// those are.
  std::uint64_t filter(Source& table, Sink& admitted) const;
  /// The same, and logs a warning for what may be a mistake, such as an attribute that has no column.
  std::uint64_t filter(Context& context, Source& table, Sink& admitted) const;
};

}  // namespace latcrypt
