#pragma once

#include <span>
#include <string_view>

#include "base/thread_pool.hpp"
#include "core/engine.hpp"
#include "file/container.hpp"
#include "file/file_key.hpp"
#include "latcrypt/crypt.hpp"

// The part of a ciphertext that is the same in every scheme that encapsulates a seed: the header's MAC, and
// the payload.
namespace latcrypt::api {

/// The keys of one ciphertext, and the header fields that its scheme's eval or reencrypt may change.
struct CiphertextKeys {
  file::FileKey key;
  std::span<const std::string_view> rewritten;
};

/// Completes the header that `writer` holds with the scheme's sections, and writes the whole ciphertext.
void write_ciphertext(const Engine& engine, const CiphertextKeys& keys, file::Writer& writer, Source& in,
                      Sink& out, const EncryptOptions& options);

/// This follows the scheme's sections. `valid` is the outcome of the scheme's own checks, on which it must
/// not have branched: it is joined with the MAC's, and either failure gives the same error.
void accept_header(const CiphertextKeys& keys, bool valid, const file::Reader& reader);
/// The header must have been accepted.
void open_payload(const CiphertextKeys& keys, file::Reader& reader, Sink& out);

/// The payload of a ciphertext whose header has been accepted, as the input of any scheme's encryption.
/// write_ciphertext() changes its key chunk by chunk and keeps its compression, so it is never read as a
/// stream.
class SealedPayload final : public Source {
 public:
  SealedPayload(const CiphertextKeys& keys, file::Reader& reader, ThreadPool& threads);

  [[nodiscard]] bool compressed() const { return compressed_; }
  void reseal(const Seed& new_key, Sink& out);
  std::size_t read(ByteSpan buffer) override;

 private:
  Seed key_;
  Source& sealed_;
  ThreadPool& threads_;
  bool compressed_;
};

/// Writes a new header and sections, then the payload that follows the sections of `reader`, untouched.
void rewrite_ciphertext(const file::Writer& writer, file::Reader& reader, Sink& out, bool armor);

}  // namespace latcrypt::api
