#pragma once

#include <functional>
#include <span>

#include "archive/container/reader.hpp"
#include "archive/container/writer.hpp"

// These functions are for lib/authority. Each takes a sealed table or folder whose header `file` has read.
namespace latcrypt::archive {

/// Returns the first envelope that the file holds. One public key made them all.
Bytes first_envelope(const api::Label& label, file::Reader& file);

/// Reads to the end, and checks the index and whatever the keys open. There may be no key.
void check(api::Engine& engine, std::span<const SecretKey> keys, const api::Label& label, file::Reader& file);

struct Resealing {
  std::span<const SecretKey> keys;
  api::OpenFields open;
  PublicKey to;
  /// The file's own compression is kept, whatever this says.
  api::SealFields seal;
  /// Without this or a new signer, a signed file is refused.
  bool drop_signature;
  /// Gives an envelope's new attributes. Parts that get the same ones then share an envelope.
  std::function<policy::Record(const policy::Record&)> carry;
};

/// Seals all of the file afresh, in one pass. Throws Cause::denied unless the keys open every part, and
/// Cause::request for a cut.
void seal_again(api::Engine& engine, Resealing job, const api::Label& label, file::Reader& file, Sink& out);

}  // namespace latcrypt::archive
