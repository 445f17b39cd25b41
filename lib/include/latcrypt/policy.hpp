#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "latcrypt/attributes.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/handle.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt {

class Context;

namespace api {
struct SchemaState;
struct PolicyState;
struct TableFields;
}  // namespace api

/// The names, types and ranges of an authority's attributes.
class LATCRYPT_API Schema : public Handle<api::SchemaState> {
 public:
  using Handle::Handle;

  static Schema parse(std::string_view json);
  static Schema load(Source& json);
  static Schema load(Source&& json) { return load(json); }
  static Schema of_bools(const std::vector<std::string>& names);

  [[nodiscard]] std::string json() const;
  /// The same JSON with a line for each attribute, for people to edit.
  [[nodiscard]] std::string pretty_json() const;
  [[nodiscard]] std::size_t bits() const;
  /// The names of the restricted attributes.
  [[nodiscard]] std::vector<std::string> restricted() const;
};

/// These settings say how a table of records is read. A copy does not change with its original.
class LATCRYPT_API TableSettings : public Handle<api::TableFields> {
 public:
  TableSettings();

  /// Accepts a quoted cell whose lines each read as a row. Otherwise that is refused with
  /// Reason::quoted_lines, since stray quotes would give those rows another row's attributes.
  TableSettings& quoted_lines(bool on = true);
};

/// A Boolean function of a schema's attributes.
class LATCRYPT_API Policy : public Handle<api::PolicyState> {
 public:
  using Handle::Handle;

  /// Throws Cause::request, with line and column, for text that is wrong or can never hold.
  static Policy parse(const Schema& schema, std::string_view text);
  static Policy load(const Schema& schema, Source& text);
  static Policy load(const Schema& schema, Source&& text) { return load(schema, text); }

  /// Keys, plans and kpabe::eval() add `and not NAME` to a policy for each restricted attribute. This copy
  /// is spared that for the `names`. Throws Cause::request for a name that is not restricted.
  [[nodiscard]] Policy granting(const std::vector<std::string>& names) const;

  /// How the text was understood, on one line.
  [[nodiscard]] std::string text() const;
  /// A line for each part that may not mean what its writer expects, such as a comparison that never holds.
  [[nodiscard]] std::vector<std::string> notes() const;
  /// A line for each comparison whose numbers look as if a mark grouped their thousands. None is read so.
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// The size of its decision diagram. A test of text or tags counts as a node, in each branch that has it.
  [[nodiscard]] std::size_t nodes() const;
  [[nodiscard]] std::size_t longest_path() const;
  [[nodiscard]] bool always_holds() const;

  [[nodiscard]] bool holds(const std::vector<std::string>& attributes) const;
  [[nodiscard]] bool holds(std::initializer_list<Attribute> attributes) const {
    return holds(Attributes(attributes));
  }
  /// Copies the header line of a CSV table and the rows that the policy admits, and returns how many rows
  /// those are. The table may also be JSON Lines, which has no header.
  std::uint64_t filter(Source& table, Sink& admitted) const;
  /// The same, and logs a warning for what may be a mistake, such as an attribute that has no column.
  std::uint64_t filter(Context& context, Source& table, Sink& admitted) const;
  std::uint64_t filter(Context& context, const TableSettings& settings, Source& table, Sink& admitted) const;
};

}  // namespace latcrypt
