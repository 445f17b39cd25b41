#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "capi/handles.hpp"
#include "latcrypt/archive.hpp"
#include "latcrypt/crypt.hpp"
#include "latcrypt/ipfe.hpp"
#include "latcrypt/reseal.hpp"

struct latcrypt_options {
  [[nodiscard]] bool has(std::uint64_t option) const { return (given & option) != 0; }

  /// The flags are in the lower half, and a bit for each setter that was called in the upper.
  std::uint64_t given = 0;
  /// A setter has failed.
  bool is_void = false;
  std::optional<latcrypt::SecretBytes> passphrase{};
  unsigned work_factor = latcrypt::SecretSaveOptions().work_factor;
  latcrypt::ipfe::LabelColumn label_column{};
  latcrypt::archive::SealSettings sealing{};
  latcrypt::archive::OpenSettings opening{};
  latcrypt::EncryptSettings encrypting{};
  latcrypt::DecryptSettings decrypting{};
  latcrypt::ResealSettings resealing{};
  std::vector<latcrypt::PublicKey> signers{};
};

namespace latcrypt::capi {

inline constexpr std::uint64_t kPassphrase = std::uint64_t{1} << 32;
inline constexpr std::uint64_t kWorkFactor = kPassphrase << 1;
inline constexpr std::uint64_t kLabelColumn = kPassphrase << 2;
inline constexpr std::uint64_t kRestrict = kPassphrase << 3;
inline constexpr std::uint64_t kMaxEnvelopeBytes = kPassphrase << 4;
inline constexpr std::uint64_t kWhere = kPassphrase << 5;
inline constexpr std::uint64_t kSign = kPassphrase << 6;
inline constexpr std::uint64_t kFrom = kPassphrase << 7;
/// These say how rows of numbers are read.
inline constexpr std::uint64_t kRowOptions = kLabelColumn | LATCRYPT_CSV | LATCRYPT_LIBSVM | LATCRYPT_HEADER;

/// Refuses what a function does not take, since to ignore a restriction would give data away.
void expect_only(std::uint64_t given, std::uint64_t taken);
/// Does the same, and returns the options, or the defaults for a null pointer.
const latcrypt_options& options_of(const latcrypt_options* options, std::uint64_t taken);

ipfe::TableOptions row_format(const latcrypt_options& options);

}  // namespace latcrypt::capi
