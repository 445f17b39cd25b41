#pragma once

#include <string>
#include <string_view>

#include "support/parts.hpp"

// A recipe describes a file by its differences from an original, in a few hundred bytes that are all worth
// changing. Its pieces are the header's fields without the hashes, each section, and the payload. A short
// section stands in full. A long one is a size, an offset, and bytes to put there.
namespace latcrypt::fuzz {

/// The recipe that changes nothing.
std::string recipe_of(const test::Parts& original);

/// The file, with every checksum, hash and fingerprint made good.
std::string forge(const test::Parts& original, std::string_view recipe);

}  // namespace latcrypt::fuzz
