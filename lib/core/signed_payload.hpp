#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/block_queue.hpp"
#include "core/signers.hpp"
#include "core/statement.hpp"

// Before it is encrypted, a signed payload is a statement and then segments, each followed by its signature.
// Every segment is full but the last, which may be empty.
namespace latcrypt::api {

inline constexpr std::size_t kSignedSegmentBytes = std::size_t{16} << 20U;

/// Yields the signed payload of some content.
class SigningSource final : public Source {
 public:
  SigningSource(Engine& engine, SecretKey key, const Statement& statement, Source& content);

  std::size_t read(ByteSpan buffer) override;

 private:
  bool advance();
  void read_block();

  Engine& engine_;
  SecretKey key_;
  Source& content_;
  /// This holds the statement, and then each signature in turn.
  Bytes framing_;
  BlockQueue blocks_;
  ByteView unread_;
  std::uint64_t blocks_read_ = 0;
  std::uint64_t segment_ = 0;
  bool in_block_ = false;
  bool ended_ = false;
};

/// Yields the content of a signed payload. With trusted signers, it yields no byte until a signature covers
/// it. Without, it only leaves the signatures out. Every failure is Cause::damaged.
class SignedContent final : public Source {
 public:
  /// Reads the statement, and compares it with the ciphertext of this header and audience.
  SignedContent(Engine& engine, const TrustedSigners& signers, const file::Value& header,
                const Audience& audience, Source& payload);

  [[nodiscard]] const Digest& signer() const { return statement_.signer; }

  /// Returns more of the content, or nothing at its end. A view lasts until the next call.
  ByteView read_some();
  std::size_t read(ByteSpan buffer) override;

 private:
  void read_block();
  void cover_segment();
  void log_statement() const;

  Engine& engine_;
  const file::Value& header_;
  Source& payload_;
  Statement statement_;
  const PublicKey* key_;
  BlockQueue blocks_;
  /// Reading stays a signature's length ahead, since only the payload's end shows where the last one starts.
  SecretBytes ahead_;
  ByteView unread_;
  std::uint64_t blocks_read_ = 0;
  std::uint64_t segment_ = 0;
  /// So many of the oldest blocks may be released.
  std::size_t covered_ = 0;
  bool in_block_ = false;
  bool ended_ = false;
};

}  // namespace latcrypt::api
