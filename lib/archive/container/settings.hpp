#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/signers.hpp"

namespace latcrypt::api {

/// The inside of archive::SealSettings.
struct SealFields {
  bool armor = false;
  bool compress = false;
  /// Sealing is refused once the envelopes would take more than this.
  std::uint64_t max_envelope_bytes = 256'000'000;
  std::optional<SecretKey> signer{};

  // The rest is for tables only.
  std::vector<std::string> attributes{};
  bool quoted_lines = false;
  /// Each pair is a restricted attribute and a column that it hides.
  std::vector<std::pair<std::string, std::string>> restrictions{};
};

/// The inside of archive::OpenSettings.
struct OpenFields {
  /// The reader passes over what this policy does not admit.
  std::optional<std::string> where{};
  /// A file that was cut for another policy gives a warning in place of an error.
  bool allow_partial = false;
  TrustedSigners from{};
  std::function<void(const std::string&)> on_signer{};
};

}  // namespace latcrypt::api
