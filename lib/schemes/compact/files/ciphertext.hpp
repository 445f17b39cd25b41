#pragma once

#include <memory>

#include "compact_math/encrypt.hpp"
#include "keypolicy/construction.hpp"

// The sections of a ciphertext, whole or evaluated.
namespace latcrypt::compact::files {

struct Sections {
  WireList list;
  Bytes head{};
  Bytes texts{};  ///< They are encrypted.
  Sent sent{};
  /// The elements of the wires that were sent. A back end's host memory is the quickest to fill.
  Buffer wires{};

  [[nodiscard]] Ciphertext lattice() const { return {&list, sent, head, wires.bytes()}; }
};

/// Reads the first section. Throws Cause::damaged unless it is a valid list.
WireList read_list(file::Reader& reader);
/// Reads the sections that follow the list, but for the wires.
Sections read_up_to_wires(WireList list, file::Reader& reader, const Params& params, bool evaluated);
/// Returns the size of the last section, after checking that the header states it.
std::size_t expect_wires(const Sections& sections, const file::Reader& reader, const Params& params);
void read_wires(Sections& sections, file::Reader& reader, Backend& backend, const Params& params);

/// `header` says which kind of ciphertext it is.
keypolicy::Draft draft_of(file::Value header, const std::shared_ptr<const Sections>& sections,
                          bool evaluated);

/// Both come from the hashes in a header's "sections". They are true once those sections have been read.
Digest name_in(const file::Value& header);
api::CiphertextKeys keys_of(const Seed& seed, const file::Value& header);

}  // namespace latcrypt::compact::files
