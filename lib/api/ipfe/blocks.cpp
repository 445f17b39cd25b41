#include "api/ipfe/blocks.hpp"

#include <array>
#include <bit>

namespace latcrypt::api::ipfe {
namespace {

using RowCount = std::array<std::uint8_t, sizeof(std::uint32_t)>;

Digest first_checksum(const file::Value& header) { return sha256(bytes_of(header.canonical())); }

Digest next_checksum(const Digest& previous, std::size_t rows, const Digest& content_hash) {
  return Transcript("latcrypt ipfe block").add(previous).add_number(rows).add(content_hash).digest();
}

}  // namespace

BlockWriter::BlockWriter(file::Value fields, Sink& out, bool armor) : out_(out, armor) {
  file::Writer writer(std::move(fields));
  checksum_ = first_checksum(writer.header());
  writer.write(out_);
}

void BlockWriter::write(std::size_t rows, ByteView content) {
  checksum_ = next_checksum(checksum_, rows, sha256(content));
  out_.write(std::bit_cast<RowCount>(static_cast<std::uint32_t>(rows)));
  out_.write(content);
  out_.write(checksum_);
}

void BlockWriter::finish() {
  write(0, {});
  out_.finish();
}

BlockReader::BlockReader(file::Reader& reader, const latcrypt::ipfe::Params& params)
    : in_(reader.input()), params_(params), checksum_(first_checksum(reader.header())) {
  reader.finish();
}

std::size_t BlockReader::next() {
  RowCount count{};
  in_.read_exactly(count);
  rows_ = std::bit_cast<std::uint32_t>(count);
  if (rows_ > params_.ring().n()) throw Error(Cause::damaged, "damaged: a block claims too many rows");
  if (rows_ == 0) {
    check(sha256({}));
    in_.expect_end();
  } else {
    in_.expect_more(params_.ciphertext_bytes(rows_));
  }
  return rows_;
}

void BlockReader::read(ByteSpan content) {
  in_.read_exactly(content);
  check(sha256(content));
}

void BlockReader::skip() {
  Sha256 hash;
  Bytes buffer(params_.key_bytes(1));
  for (std::size_t left = params_.ciphertext_bytes(rows_); left != 0; left -= buffer.size()) {
    buffer.resize(std::min(left, buffer.size()));
    in_.read_exactly(buffer);
    hash.update(buffer);
  }
  Digest content_hash{};
  hash.finish(content_hash);
  check(content_hash);
}

void BlockReader::check(const Digest& content_hash) {
  checksum_ = next_checksum(checksum_, rows_, content_hash);
  Digest stored{};
  in_.read_exactly(stored);
  if (stored != checksum_)
    throw Error(Cause::damaged, "damaged: a block of rows does not match its checksum");
}

}  // namespace latcrypt::api::ipfe
