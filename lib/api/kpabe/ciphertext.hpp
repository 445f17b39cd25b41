#pragma once

#include "api/kpabe/params.hpp"
#include "core/ciphertext.hpp"
#include "core/label.hpp"
#include "kpabe/ciphertext.hpp"

// The header fields and sections of a ciphertext, whole or evaluated.
namespace latcrypt::api::kpabe {

/// A ciphertext, and the hash of the whole one that it is or comes from.
struct Received {
  math::Ciphertext lattice;
  Digest digest;
};

policy::WireValues read_values(const file::Value& header, const math::Params& params);

/// The size of the section "body".
std::size_t body_size(const math::Params& params, bool evaluated);

/// Reads both sections into the back end's host memory.
Received read_lattice(file::Reader& reader, const Label& label, Backend& backend, const math::Params& params);

/// Reads a whole ciphertext, and gives what `evaluate` makes of it. The body is hashed on another thread
/// meanwhile, which takes as long as a warm plan does.
Received read_evaluated(file::Reader& reader, Backend& backend, const math::Params& params,
                        const std::function<math::Ciphertext(math::Ciphertext&&)>& evaluate);

/// Adds the wire values and both sections, and returns the hash. `whole` must outlive the writer.
Digest add_whole(file::Writer& writer, const math::Ciphertext& whole, const Digest& body_hash);

/// The hash of the whole ciphertext, as the header of either form states it. Only decrypting confirms it.
Digest digest_in(const file::Value& header);

/// Turns a writer that has the header of a whole ciphertext into that of the evaluated one.
void add_evaluated(file::Writer& writer, const Received& evaluated, const policy::Diagram& diagram);

Envelope envelope_of(const Seed& seed, const Digest& digest, bool evaluated);

}  // namespace latcrypt::api::kpabe
