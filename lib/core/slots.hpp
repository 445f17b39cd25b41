#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "base/trailing_hash.hpp"
#include "core/ciphertext.hpp"
#include "core/label.hpp"
#include "lattice/dual_regev.hpp"

// A ciphertext of IBE or CP-ABE holds one seed several times: in a slot for each identity, or for each
// clause. However many slots there are, only a few are in memory at a time.
namespace latcrypt::api {

/// The readers are the identities or clauses that the slots are for.
struct Readers {
  std::string_view section;
  Bytes encoded;  ///< This is the content of that section, which comes before the slots.
  std::vector<std::size_t> slot_bytes;
  Audience audience{};
};

/// A FillSlot must give the same bytes whenever it is called, on any thread. It may report the parts that it
/// has finished to `written`, so that hashing starts early.
using FillSlot =
    std::function<void(std::size_t index, const Seed& seed, ByteSpan slot, const OnWritten& written)>;

void encrypt_slots(Engine& engine, Backend& backend, const Label& key, const Readers& readers,
                   const FillSlot& fill, Source& in, Sink& out, const EncryptSettings& settings);

/// Opens slot `index`, and accepts the header, whose MAC covers all the slots. The readers' section must have
/// been read.
CiphertextKeys open_slots(ThreadPool& threads, const Readers& readers, std::size_t index,
                          const std::function<lattice::dual_regev::Decapsulated(ByteView slot)>& open,
                          file::Reader& reader);

/// Checks only the slots' sizes and hashes. The readers' section must have been read.
void skip_slots(const Readers& readers, file::Reader& reader);

}  // namespace latcrypt::api
