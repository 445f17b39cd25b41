#include "file/fields.hpp"

namespace latcrypt::file {

FieldWriter& FieldWriter::raw(ByteView bytes) {
  out_.insert(out_.end(), bytes.begin(), bytes.end());
  return *this;
}

ByteView FieldReader::raw(std::size_t size) {
  if (size > rest_.size()) malformed();
  const ByteView field = rest_.first(size);
  rest_ = rest_.subspan(size);
  return field;
}

Digest FieldReader::digest() {
  Digest digest;
  std::ranges::copy(raw(digest.size()), digest.begin());
  return digest;
}

}  // namespace latcrypt::file
