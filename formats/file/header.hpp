#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "file/io.hpp"
#include "file/value.hpp"

namespace latcrypt::file {

inline constexpr std::uint64_t kFormat = 1;
/// Only signed files have this format. Their fields include it as "format", so that a MAC covers it: a file
/// whose number was lowered must not pass for an unsigned one, whose plaintext would hold the signatures.
inline constexpr std::uint64_t kSignedFormat = 2;
/// The limit counts the header's newline.
inline constexpr std::size_t kMaxHeaderSize = std::size_t{64} * 1024;

/// Returns the first line of a file: the format version, a checksum, then `fields`, which has at least one.
std::string header_line(const Value& fields);

/// Reads that line and returns the fields. Throws Cause::request for a file that is not ours or is of a newer
/// format.
Value read_header(Input& in);

inline bool is_signed(const Value& header) { return header.has("format"); }
inline void mark_signed(Value& header) { header.set("format", kSignedFormat); }
inline std::uint64_t format_of(const Value& header) { return is_signed(header) ? kSignedFormat : kFormat; }

/// Refuses an undamaged header that names a scheme, a kind or a method that this release lacks.
[[noreturn]] void needs_newer_release(const std::string& what);

}  // namespace latcrypt::file
