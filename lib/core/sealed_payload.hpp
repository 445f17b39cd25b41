#pragma once

#include <optional>

#include "core/ciphertext.hpp"
#include "core/keyring.hpp"
#include "core/signed_payload.hpp"
#include "file/payload.hpp"

namespace latcrypt::api {

/// The payload of a ciphertext whose header has been accepted, as the input of any scheme's encryption.
/// write_ciphertext() keeps its compression, so it is never decompressed.
class SealedPayload final : public Source {
 public:
  /// A payload that is kept whole changes only its key, so its signature stays. Otherwise only its content
  /// goes on, which must then be from one of the signers, if there are any. They must outlive it.
  SealedPayload(Engine& engine, const CiphertextKeys& keys, file::Reader& reader, bool kept_whole,
                const TrustedSigners& signers);

  [[nodiscard]] bool is_compressed() const { return compressed_; }
  [[nodiscard]] bool is_kept_whole() const { return kept_whole_; }

  /// Marks the new header if a signature comes along. Throws Reason::signature_voided if that would not hold
  /// for the new file.
  void carry_signature(file::Value& header, const Audience& audience) const;
  /// Writes a payload that is kept whole.
  void reseal(const Seed& new_key, Sink& out);
  /// Reads the content of any other.
  std::size_t read(ByteSpan buffer) override;

 private:
  Engine& engine_;
  Seed key_;
  bool compressed_;
  bool kept_whole_;
  ReplaySource sealed_;
  file::PayloadSource opened_;
  std::optional<Statement> statement_;
  std::optional<SignedContent> content_;
};

}  // namespace latcrypt::api
