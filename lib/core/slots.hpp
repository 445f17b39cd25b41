#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "base/trailing_hash.hpp"
#include "core/ciphertext.hpp"
#include "core/label.hpp"
#include "lattice/dual_regev.hpp"

// A ciphertext that holds one seed several times: in a slot for each identity, or for each clause. However
// many there are, only a few are in memory at a time.
namespace latcrypt::api {

/// Whom the slots are for.
struct Readers {
  std::string_view section;
  Bytes encoded;  ///< The content of that section, which comes first.
  std::vector<std::size_t> slot_bytes;
};

/// Must give the same bytes whenever it is called, on any thread. It may report parts early.
using FillSlot =
    std::function<void(std::size_t index, const Seed& seed, ByteSpan slot, const OnWritten& written)>;

void encrypt_slots(const Engine& engine, Backend& backend, const Label& key, const Readers& readers,
                   const FillSlot& fill, Source& in, Sink& out, const EncryptOptions& options);

/// After the readers' section. Opens slot `index`; the MAC covers all of them.
void decrypt_slots(ThreadPool& threads, const Readers& readers, std::size_t index,
                   const std::function<lattice::dual_regev::Decapsulated(ByteView slot)>& open,
                   file::Reader& reader, Sink& out);

/// After the readers' section, likewise. Checks the slots' sizes and hashes only.
void skip_slots(const Readers& readers, file::Reader& reader);

}  // namespace latcrypt::api
