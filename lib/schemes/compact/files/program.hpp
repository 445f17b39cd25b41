#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compact_files/texts.hpp"
#include "compact_math/branches.hpp"
#include "compact_math/params.hpp"
#include "policy/policy.hpp"

namespace latcrypt::compact::files {

/// A policy without names or texts, as keys, plans and registrations store it. A key's graph follows from it
/// and the key's serial.
struct Program {
  std::vector<std::uint16_t> masks;
  std::vector<Branch> branches;

  static Program of(const policy::Policy& policy, const policy::Schema& schema, const TextCoder& texts);

  [[nodiscard]] Bytes encode() const;
  /// Throws Cause::damaged unless the bytes are a program that these parameters allow.
  static Program decode(ByteView bytes, const Params& params);
  void write(file::Writer& writer) const;
  static Program read(file::Reader& reader, const Params& params);
  void describe(file::Value& report) const;

  /// Returns the size of that key's graph. Throws Cause::request, and says what to use instead, past a limit.
  [[nodiscard]] GraphSize measure(const Params& params, Serial serial) const;

  /// Returns the wires of a list that lie on a path that the policy accepts, or nothing if there is none.
  /// They include the holders' wire of that key, or those of all keys.
  [[nodiscard]] std::optional<Sent> select(const WireList& list, std::optional<Serial> serial) const;

  bool operator==(const Program&) const = default;
};

}  // namespace latcrypt::compact::files
