#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/slots.hpp"

namespace latcrypt::api::ibe {

inline constexpr std::size_t kMaxIdentityBytes = 1024;

/// Returns the canonical spelling of an identity that a user typed. Throws Cause::request.
std::string normal_identity(std::string_view typed);
/// Throws Cause::damaged unless the bytes can be an identity.
std::string stored_identity(ByteView bytes);

/// A ciphertext lists its identities in the order of their slots.
struct Recipients {
  std::vector<std::string> identities;

  /// Normalises the identities, and drops repeats. Throws Cause::request.
  static Recipients of(const std::vector<std::string>& typed);
  static Recipients read(file::Reader& reader);
  [[nodiscard]] Readers readers() const;
};

}  // namespace latcrypt::api::ibe
