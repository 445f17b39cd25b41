#pragma once

#include <vector>

#include "unit/compact/fixtures.hpp"

namespace latcrypt::test {

/// These are files of compact KP-ABE on one back end, and a key whose path takes all their wires. The keys
/// are made on the CPU.
class CompactBatch {
 public:
  CompactBatch(Backend& backend, std::size_t files, std::size_t wires)
      : reader_(authority_, graph_of(0, {{{}, exactly(policy::WireValues(wires, 5))}})),
        key_(backend, authority_.params, authority_.stored.lattice_key, kCacheBytes),
        decryptor_(key_, reader_.graph, ByteView(reader_.edges), kCacheBytes),
        list_(list_of(policy::WireValues(wires, 5))) {
    const std::size_t head = key_.params().head_bytes();
    const std::size_t size = head + list_.size() * key_.params().wire_bytes();
    bytes_ = backend.allocate_host(files * size);
    for (std::size_t i = 0; i < files; ++i) {
      const ByteSpan file = bytes().subspan(i * size, size);
      made_.push_back({seed(i), &list_, file.first(head), file.subspan(head)});
      received_.push_back({&list_, list_.all(), file.first(head), file.subspan(head)});
    }
  }

  /// File i holds seed(i).
  void encrypt() { compact::encrypt(key_, made_); }
  [[nodiscard]] std::vector<compact::Decapsulated> decrypt() const { return decryptor_.decrypt(received_); }
  [[nodiscard]] ByteSpan bytes() const { return bytes_.bytes(); }

 private:
  static constexpr std::size_t kCacheBytes = std::size_t{8} << 20U;

  CompactAuthority authority_;
  CompactReader reader_;
  compact::AuthorityElements key_;
  compact::Decryptor decryptor_;
  compact::WireList list_;
  Buffer bytes_;
  std::vector<compact::Encryption> made_;
  std::vector<compact::Ciphertext> received_;
};

}  // namespace latcrypt::test
