#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/slots.hpp"

namespace latcrypt::api::ibe {

inline constexpr std::size_t kMaxIdentityBytes = 1024;

/// The one spelling of an identity as it was typed. Throws Cause::request.
std::string normal_identity(std::string_view typed);
/// Throws Cause::damaged unless the bytes can be an identity.
std::string stored_identity(ByteView bytes);

/// The identities of a ciphertext, in the order of their slots.
struct Recipients {
  std::vector<std::string> identities;

  /// Without repeats. Throws Cause::request.
  static Recipients of(const std::vector<std::string>& typed);
  static Recipients read(file::Reader& reader);
  [[nodiscard]] Readers readers() const;
};

}  // namespace latcrypt::api::ibe
