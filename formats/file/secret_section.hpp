#pragma once

#include <cstddef>
#include <functional>

#include "file/container.hpp"

// A key file's last section holds its secret: as it is, or sealed under a passphrase.
namespace latcrypt::file {

/// The base-2 logarithm of scrypt's N. The bound keeps a hostile file from claiming over 1 GiB of memory.
inline constexpr unsigned kMinWorkFactor = 10;
inline constexpr unsigned kMaxWorkFactor = 20;

/// Call one of these two last: sealing authenticates the header as it stands. `secret` must outlive the
/// writer.
void add_secret(Writer& writer, ByteView secret);
void add_sealed_secret(Writer& writer, ByteView secret, ByteView passphrase, unsigned work_factor);

[[nodiscard]] bool is_protected(const Value& header);

/// Reads the section as it is stored, for a secret of `size` bytes. It needs no passphrase.
SecretBytes read_stored_secret(Reader& reader, std::size_t size);

/// Returns the secret in that section. It asks for the passphrase only if there is one; a wrong one gives
/// Cause::passphrase.
SecretBytes unseal_secret(const Value& header, SecretBytes stored,
                          const std::function<SecretBytes()>& passphrase);

}  // namespace latcrypt::file
