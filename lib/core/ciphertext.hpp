#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "core/audience.hpp"
#include "core/engine.hpp"
#include "file/container.hpp"
#include "file/file_key.hpp"
#include "latcrypt/crypt.hpp"

// The part of a ciphertext that is the same in every scheme that encapsulates a seed: the header's MAC, and
// the payload.
namespace latcrypt::api {

/// The inside of EncryptSettings.
struct EncryptFields {
  bool armor = false;
  bool compress = false;
  std::optional<SecretKey> signer{};
};

/// The keys of one ciphertext, the header fields that its scheme's eval or reencrypt may change, and its
/// readers.
struct CiphertextKeys {
  file::FileKey key;
  std::span<const std::string_view> rewritten;
  Audience audience{};
};

/// Completes the header that `writer` holds with the scheme's sections, and writes the whole ciphertext.
void write_ciphertext(Engine& engine, const CiphertextKeys& keys, file::Writer& writer, Source& in, Sink& out,
                      const EncryptSettings& settings);

/// This follows the scheme's sections. `valid` is the outcome of the scheme's own checks, on which it must
/// not have branched: it is joined with the MAC's, and either failure gives the same error.
void accept_header(const CiphertextKeys& keys, bool valid, const file::Reader& reader);
/// The header must have been accepted.
void open_payload(Engine& engine, const CiphertextKeys& keys, file::Reader& reader, Sink& out,
                  const DecryptFields& settings);
/// Does the same for a file that may not be signed, such as an envelope.
void open_payload(const CiphertextKeys& keys, file::Reader& reader, Sink& out);

/// Throws Cause::request for a method that this release lacks.
bool is_compressed(const file::Value& header);

/// Writes a new header and sections, then the payload that follows the sections of `reader`, untouched.
void rewrite_ciphertext(const file::Writer& writer, file::Reader& reader, Sink& out, bool armor);

}  // namespace latcrypt::api
