#include "core/statement.hpp"

#include "file/buffered.hpp"
#include "file/fields.hpp"

namespace latcrypt::api {
namespace {

/// This leaves room for the largest schema, with the most clauses or texts.
constexpr std::size_t kMaxStatementBytes = std::size_t{8} << 20U;

Digest origin_in(const file::Value& header) {
  return header[header.has("authority") ? "authority" : "fingerprint"].digest();
}

bool says_compressed(const file::Value& header) { return header["compression"].text() != "none"; }

Bytes take_exactly(Source& in, std::size_t size) {
  Bytes bytes(size);
  if (file::fill(in, bytes) != size) file::cut_short();
  return bytes;
}

}  // namespace

Statement Statement::about(const file::Value& header, const Audience& audience, const Digest& signer) {
  Statement statement{signer, {}, origin_in(header), says_compressed(header), name_readers(audience)};
  fill_random(statement.id);
  return statement;
}

Statement Statement::read(Source& payload) {
  const auto size = file::FieldReader(take_exactly(payload, sizeof(std::uint32_t))).number<std::uint32_t>();
  if (size > kMaxStatementBytes) file::malformed();
  const Bytes body = take_exactly(payload, size);
  file::FieldReader in(body);
  Statement statement{in.digest(), in.digest(), in.digest(), false, {}};
  const auto compressed = in.number<std::uint8_t>();
  if (compressed > 1) file::malformed();
  statement.compressed = compressed == 1;
  const ByteView readers = in.rest();
  statement.readers.assign(readers.begin(), readers.end());
  return statement;
}

Bytes Statement::encoded() const {
  Bytes body;
  file::FieldWriter(body)
      .raw(signer)
      .raw(id)
      .raw(origin)
      .number<std::uint8_t>(compressed ? 1 : 0)
      .raw(readers);
  Bytes whole;
  file::FieldWriter(whole).string(body);
  return whole;
}

bool Statement::fits(const file::Value& header, const Audience& audience) const {
  return compressed == says_compressed(header) && has_readers(audience, readers, has_origin_of(header));
}

bool Statement::has_origin_of(const file::Value& header) const { return origin == origin_in(header); }

}  // namespace latcrypt::api
