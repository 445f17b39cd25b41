// This file defines archive::find_key(), of latcrypt/archive.hpp.

#include "archive/container/index.hpp"
#include "core/keyring.hpp"
#include "core/reading.hpp"
#include "keypolicy/parts.hpp"
#include "latcrypt/archive.hpp"

namespace latcrypt::archive {

std::size_t find_key(std::span<const SecretKey> keys, Source& in) {
  std::vector<std::size_t> candidates = api::opening_keys(keys, api::MasterKeys::refused);
  return api::read_file(in, [&](const api::Label& label, file::Reader& file) {
    IndexReader index(label, file);
    std::erase_if(candidates, [&](std::size_t i) {
      const api::Label& own = keys[i].state().label;
      return own.scheme != label.scheme || own.authority != label.authority;
    });
    if (candidates.empty()) throw Error(Cause::authority, "no key is of its authority");
    while (index.next()) {
      if (index.type() != EntryType::envelope || index.envelope_size() == 0) continue;
      const keypolicy::EnvelopeHeader entry = index.envelope_header();
      for (const std::size_t i : candidates) {
        if (keypolicy::user_part(keys[i]).admits(entry)) return i;
      }
    }
    throw Error(Cause::denied, "no key's policy holds for any part of it");
  });
}

}  // namespace latcrypt::archive
