#include "core/signed_payload.hpp"

#include <algorithm>
#include <utility>

#include "backend/backend.hpp"
#include "core/scheme.hpp"
#include "file/buffered.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::api {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{256} * 1024;
constexpr std::size_t kBlocksPerSegment = kSignedSegmentBytes / kBlockBytes;
/// So many blocks keep the hash busy while a signature is made or checked.
constexpr std::size_t kBlocksAhead = 16;

Digest starting_hash(ByteView statement) {
  return Transcript("latcrypt signed payload").add(statement).digest();
}

Digest segment_statement(const Block& last, std::uint64_t index) {
  return Transcript("latcrypt signed segment")
      .add(last.running_hash)
      .add_number(index)
      .add_number(last.ends_file ? 1 : 0)
      .digest();
}

bool has_second_thread(Engine& engine) { return engine.backend({})->threads().size() > 1; }

/// `number` counts the blocks of a file from 1.
void mark_ends(Block& block, std::uint64_t number) {
  block.ends_file = block.size < kBlockBytes;
  block.ends_segment = block.ends_file || number % kBlocksPerSegment == 0;
}

std::size_t move_front(ByteView& from, ByteSpan to) {
  const std::size_t count = std::min(from.size(), to.size());
  std::copy_n(from.begin(), count, to.begin());
  from = from.subspan(count);
  return count;
}

}  // namespace

SigningSource::SigningSource(Engine& engine, SecretKey key, const Statement& statement, Source& content)
    : engine_(engine),
      key_(std::move(key)),
      content_(content),
      framing_(statement.encoded()),
      blocks_(starting_hash(framing_), has_second_thread(engine)),
      unread_(framing_) {}

std::size_t SigningSource::read(ByteSpan buffer) {
  while (unread_.empty() && advance()) {
  }
  return move_front(unread_, buffer);
}

bool SigningSource::advance() {
  if (std::exchange(in_block_, false)) {
    const Block& done = blocks_.hashed(0);
    if (done.ends_segment) {
      framing_ = key_.state().sign(engine_, kSignedPayload, segment_statement(done, segment_++));
      unread_ = framing_;
    }
    blocks_.pop();
    return true;
  }
  while (!ended_ && blocks_.size() < kBlocksAhead) read_block();
  if (blocks_.size() == 0) return false;
  unread_ = blocks_[0].content();
  in_block_ = true;
  return true;
}

void SigningSource::read_block() {
  Block& block = blocks_.blank();
  block.memory.resize(kBlockBytes);
  block.size = file::fill(content_, block.memory);
  mark_ends(block, ++blocks_read_);
  ended_ = block.ends_file;
  blocks_.push();
}

SignedContent::SignedContent(Engine& engine, const TrustedSigners& signers, const file::Value& header,
                             const Audience& audience, Source& payload)
    : engine_(engine),
      header_(header),
      payload_(payload),
      statement_(Statement::read(payload)),
      key_(signers.empty() ? nullptr : &signers.key_of(statement_.signer)),
      blocks_(key_ == nullptr ? std::nullopt : std::optional(starting_hash(statement_.encoded())),
              has_second_thread(engine)) {
  if (key_ == nullptr) {
    log_signer(engine, signer(), /*checked=*/false);
  } else if (!statement_.fits(header, audience)) {
    throw DetailedError(Cause::damaged, "forged: it was signed for other readers, or in another form",
                        Reason::other_readers);
  }
}

ByteView SignedContent::read_some() {
  if (!unread_.empty()) return std::exchange(unread_, {});
  if (std::exchange(in_block_, false)) blocks_.pop();
  const std::size_t wanted = key_ == nullptr ? 1 : kBlocksPerSegment + kBlocksAhead;
  while (!ended_ && blocks_.size() < wanted) read_block();
  if (blocks_.size() == 0) return {};
  if (key_ != nullptr) {
    if (covered_ == 0) cover_segment();
    --covered_;
  }
  in_block_ = true;
  return blocks_[0].content();
}

std::size_t SignedContent::read(ByteSpan buffer) {
  unread_ = read_some();
  return move_front(unread_, buffer);
}

void SignedContent::read_block() {
  if (ahead_.empty()) {
    ahead_.resize(kSignatureBytes);
    if (file::fill(payload_, ahead_) != kSignatureBytes) file::cut_short();
  }
  Block& block = blocks_.blank();
  block.memory.resize(kSignatureBytes + kBlockBytes);
  std::copy_n(ahead_.data(), kSignatureBytes, block.memory.data());
  block.size = file::fill(payload_, ByteSpan(block.memory).subspan(kSignatureBytes));
  std::copy_n(block.memory.data() + block.size, kSignatureBytes, ahead_.data());
  mark_ends(block, ++blocks_read_);
  if (block.ends_segment) {
    block.signature.assign(ahead_.begin(), ahead_.end());
    ahead_.clear();
  }
  ended_ = block.ends_file;
  blocks_.push();
}

// The queue starts with a segment, and holds all of it.
void SignedContent::cover_segment() {
  const std::size_t count = std::min(blocks_.size(), kBlocksPerSegment);
  const Block& last = blocks_.hashed(count - 1);
  check_signature(engine_, *key_, kSignedPayload, segment_statement(last, segment_), last.signature);
  if (segment_++ == 0) log_statement();
  covered_ = count;
}

void SignedContent::log_statement() const {
  log_signer(engine_, signer(), /*checked=*/true);
  if (statement_.has_origin_of(header_)) return;
  engine_.log(LogLevel::detail, std::string("its signature vouches for its first ") +
                                    (header_.has("authority") ? "authority, " : "owner, ") +
                                    to_hex(statement_.origin) + ", and not for the one that it has now");
}

}  // namespace latcrypt::api
