#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "file/value.hpp"

namespace latcrypt::api {

inline constexpr std::size_t kMaxHolderBytes = 256;

/// What a key's header says of its entry in a ledger. It is for people: what the key opens does not depend
/// on it.
struct Issue {
  std::uint32_t serial = 0;
  /// It is empty if none was named.
  std::string holder;
  /// In UTC, as in "2026-03-01T09:30:00Z".
  std::string issued;

  /// Returns nothing for a key that no ledger has recorded. Throws Cause::damaged.
  static std::optional<Issue> read(const file::Value& header);
  void write(file::Value& header) const;
  void describe(file::Value& report) const;
  /// Says whether the holder and the time are of the forms that a file may hold.
  [[nodiscard]] bool is_well_formed() const;
};

}  // namespace latcrypt::api
