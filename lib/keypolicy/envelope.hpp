#pragma once

#include "keypolicy/construction.hpp"

// An envelope is a ciphertext whose plaintext is a random seed. Keys for many messages derive from that seed,
// so the lattice data is paid for once for each record.
namespace latcrypt::keypolicy {

struct SealedEnvelope {
  Seed seed;
  Digest name{};
  Bytes file;
};

struct OpenedEnvelope {
  Seed seed;
  Digest name{};
  Record record;
};

/// All the envelopes are in memory at once, so the caller bounds the batch.
std::vector<SealedEnvelope> seal_envelopes(api::Engine& engine, const PublicKey& key,
                                           std::span<const Record> records);

/// Takes a whole envelope or an evaluated one, and a user's key or a master key. Throws as
/// latcrypt::decrypt() does.
OpenedEnvelope open_envelope(api::Engine& engine, const SecretKey& key, ByteView file,
                             const api::DecryptFields& settings);

/// Reads the start of a whole envelope that a stranger has sent. Throws Cause::damaged or Cause::request.
EnvelopeHeader read_envelope_header(Source& in);

/// Evaluates a whole envelope that a stranger has sent, of the scheme and parameters that `evaluator` is for.
Bytes evaluate_envelope(api::Engine& engine, const Evaluator& evaluator, Source& in);

/// Writes the evaluated form of the whole ciphertext whose header `reader` holds.
void write_evaluated(api::Engine& engine, const Evaluator& evaluator, file::Reader& reader, Sink& out,
                     bool armor);

}  // namespace latcrypt::keypolicy
