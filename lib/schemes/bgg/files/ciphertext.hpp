#pragma once

#include "bgg_files/params.hpp"
#include "bgg_math/ciphertext.hpp"
#include "keypolicy/construction.hpp"

// The header fields and sections of a ciphertext, whole or evaluated.
namespace latcrypt::bgg::files {

/// A ciphertext, and the digest of the whole one that it is or claims to come from.
struct Received {
  Ciphertext lattice;
  Digest head_hash;
  Digest digest;
};

policy::WireValues read_values(const file::Value& header, const Params& params);

/// The size of the section "body".
std::size_t body_size(const Params& params, bool evaluated);

/// The digest of a whole ciphertext, from the SHA-256 of its two sections.
Digest digest_of(const policy::WireValues& values, const Digest& head, const Digest& body);

/// Reads both sections into the back end's host memory.
Received read_lattice(file::Reader& reader, const api::Label& label, Backend& backend, const Params& params);

/// Reads a whole ciphertext, and drafts what `evaluate` makes of it. The body is hashed on another thread
/// meanwhile, which takes as long as a warm plan does.
keypolicy::Draft read_evaluated(file::Reader& reader, Backend& backend, const Params& params,
                                const policy::Diagram& diagram,
                                const std::function<Ciphertext(Ciphertext&&)>& evaluate);

/// From the header alone, so only decrypting confirms the name.
keypolicy::EnvelopeHeader read_envelope_header(const api::Label& label, const file::Value& header);

keypolicy::Encapsulation draft_whole(const api::Label& key, const Seed& seed, Ciphertext whole,
                                     const Digest& body_hash);

api::CiphertextKeys keys_of(const Seed& seed, const Digest& digest, bool evaluated);

}  // namespace latcrypt::bgg::files
