#pragma once

#include <cstdint>

#include "archive/container/reader.hpp"
#include "archive/container/writer.hpp"

namespace latcrypt::archive {

/// Writes all of a table's rows and finishes the file. Returns their number.
std::uint64_t seal_rows(api::Engine& engine, const Schema& schema, const api::SealFields& settings,
                        Source& table, Writer& out);

/// Writes the header and the rows that `reader` opens.
void write_table(Reader& reader, Sink& out);

}  // namespace latcrypt::archive
