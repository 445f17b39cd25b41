#pragma once

#include <cstdint>
#include <string_view>

#include "base/hash.hpp"
#include "base/secret.hpp"

namespace latcrypt {

/// A family of ChaCha20 key streams, one for each (index, part). Polynomial i of a batch reads index + i, so
/// threads and GPU blocks need no order among themselves.
struct Stream {
  Seed key;
  std::uint64_t index = 0;

  [[nodiscard]] Stream at(std::uint64_t offset) const { return {key, index + offset}; }

  /// The key stream whose nonce is `index` (8 bytes) then `part` (4 bytes), from its 64-byte block `block`
  /// on.
  void fill(ByteSpan out, std::uint32_t part = 0, std::uint32_t block = 0) const;
  /// The first `each` bytes of this stream, then those of at(1), and so on.
  void fill_starts(ByteSpan out, std::size_t each, std::uint32_t part) const;
};

/// All the randomness of one operation: a seed, from which each use takes the stream of its own label.
class Coins {
 public:
  explicit Coins(const Seed& seed) : seed_(seed) {}

  [[nodiscard]] Stream stream(std::string_view label) const {
    return {Transcript("latcrypt stream").add(seed_).add(label).seed()};
  }

 private:
  Seed seed_;
};

/// The seed of a trapdoor sample. Two samples from equal coins for different targets give the trapdoor away,
/// and a restored snapshot repeats the system's randomness. So the seed hashes the master secret, fresh bytes
/// and `request`, which must cover all that the targets depend on.
inline Seed hedged_seed(std::string_view purpose, ByteView master_secret, ByteView request) {
  return Transcript("latcrypt hedge").add(purpose).add(master_secret).add(Seed::random()).add(request).seed();
}

}  // namespace latcrypt
