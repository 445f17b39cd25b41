#pragma once

#include "api/pre/params.hpp"
#include "core/ciphertext.hpp"
#include "pre/packed.hpp"

// Encrypted files and encrypted polynomials share these header fields and sections.
namespace latcrypt::api::pre {

/// A file's lattice ciphertext carries a seed.
inline constexpr std::size_t kSeedBits = 8 * Seed::kSize;

/// Throws Cause::damaged for a count past the limit.
unsigned read_hops(const file::Value& header, const math::Params& params);

/// Adds the fields of a file whose coins derive from its seed, and which has made no hop.
void mark_fresh(file::Value& header);
/// Returns whether decryption checks this file by encrypting its seed again.
[[nodiscard]] bool is_checkable(const file::Value& header, const math::Params& params);

[[nodiscard]] bool holds_polynomials(const file::Value& header);
/// Throws Cause::request unless this is the ciphertext of a file.
void expect_file(const Label& label, const file::Value& header);

void add_sections(file::Writer& writer, const math::Packed& lattice);
void read_sections(file::Reader& reader, const math::Packed& lattice);

CiphertextKeys keys_of(const Seed& seed, const Label& label);

}  // namespace latcrypt::api::pre
