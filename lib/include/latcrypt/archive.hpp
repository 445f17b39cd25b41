#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "latcrypt/context.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/handle.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt::api {
struct SealFields;
struct OpenFields;
}  // namespace latcrypt::api

/// A sealed table or folder is one file, of a key-policy scheme, in which each key opens its own part. The
/// rows or files that have the same attributes share an envelope, which costs as much as one ciphertext.
///
/// decrypt() and inspect() take such a file too, and kpabe::eval() cuts out the part that a policy admits.
namespace latcrypt::archive {

/// A copy does not change with its original.
class LATCRYPT_API SealSettings : public Handle<api::SealFields> {
 public:
  SealSettings();

  SealSettings& armor(bool on = true);
  /// Runs zstd over what lies under each envelope. The file's size then tells about that content.
  SealSettings& compress(bool on = true);
  /// Past this, which is 256 MB unless set, sealing throws Reason::too_many_envelopes.
  SealSettings& max_envelope_bytes(std::uint64_t bytes);
  /// As in EncryptSettings, but the signer's fingerprint is public. The signature survives a cut.
  SealSettings& sign(const SecretKey& signer);

  // The rest is for tables.

  /// Gives every row these attributes, as `name=value`. The table must have no column for them.
  SealSettings& attributes(std::vector<std::string> attributes);
  /// As in TableSettings.
  SealSettings& quoted_lines(bool on = true);
  /// Seals the cells of these columns under their row's attributes with `attribute` true, which must be a
  /// restricted bool. Calls add up.
  SealSettings& restrict_columns(const std::string& attribute, const std::vector<std::string>& columns);
};

/// A copy does not change with its original.
class LATCRYPT_API OpenSettings : public Handle<api::OpenFields> {
 public:
  OpenSettings();

  /// Opens only the parts whose attributes also satisfy this policy, which is read over the keys' schema.
  OpenSettings& where(std::string policy);
  /// Accepts, with a warning, a cut that lacks parts which the keys would open. Otherwise that throws
  /// Reason::cut_for_another_policy.
  OpenSettings& allow_partial(bool on = true);
  /// These two are as in DecryptSettings.
  OpenSettings& from(std::vector<PublicKey> signers);
  OpenSettings& on_signer(std::function<void(const std::string& fingerprint)> handler);
};

/// Seals CSV or JSON Lines, each row under the attributes in its own columns, and returns the number of rows.
/// It streams in bounded memory. Throws Cause::request, with the line, for a row that is no valid record;
/// what has reached `out` by then opens for nobody as a whole.
LATCRYPT_API std::uint64_t seal_table(Context& context, const PublicKey& key, const SealSettings& settings,
                                      Source& table, Sink& out);

/// Writes what the keys open between them: of a table its header and those rows, in order and byte for byte,
/// and of a folder a tar stream. From a FileSource or a SeekableSource it skips the other parts.
///
/// Throws Cause::denied if the keys open no part, and Cause::damaged if one of their parts was changed,
/// removed or moved. As with decrypt(), that may come after some output, which must then be discarded.
LATCRYPT_API void open(Context& context, std::span<const SecretKey> keys, const OpenSettings& settings,
                       Source& in, Sink& out);

/// Returns the index of a key whose policy holds for some part, from the file's public index alone. Throws
/// Cause::denied or Cause::authority if there is none.
LATCRYPT_API std::size_t find_key(std::span<const SecretKey> keys, Source& in);

}  // namespace latcrypt::archive
