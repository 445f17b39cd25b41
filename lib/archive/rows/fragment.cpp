#include "archive/rows/fragment.hpp"

#include <algorithm>

#include "archive/container/varint.hpp"

namespace latcrypt::archive {
namespace {

std::uint8_t* put_text(std::uint8_t* out, std::string_view text) {
  return std::copy_n(bytes_of(text).data(), text.size(), put_varint(out, text.size()));
}

std::string_view take_text(ByteView& in) {
  const std::uint64_t size = take_varint(in);
  if (size > in.size()) file::malformed();
  const std::string_view text = text_of(in.first(size));
  in = in.subspan(size);
  return text;
}

}  // namespace

ByteView Fragment::encode(SecretBytes& buffer) const {
  std::size_t most = 2 + 4 * kMaxVarintBytes + head.size() + tail.size();
  for (const FragmentCell& cell : cells) most += 2 * kMaxVarintBytes + cell.written.size();
  if (buffer.size() < most) buffer.resize(most);

  std::uint8_t* out = buffer.data();
  *out++ = static_cast<std::uint8_t>(type);
  *out++ = static_cast<std::uint8_t>(separator);
  out = put_text(put_text(put_varint(put_varint(out, line), width), head), tail);
  for (const FragmentCell& cell : cells) out = put_text(put_varint(out, cell.column), cell.written);
  return {buffer.data(), out};
}

void Fragment::decode(ByteView item) {
  if (item.size() < 2) file::malformed();
  type = static_cast<ItemType>(item[0]);
  separator = static_cast<char>(item[1]);
  item = item.subspan(2);
  line = take_varint(item);
  width = take_varint(item);
  if (type < ItemType::header_fragment || type > ItemType::object_fragment || width > table::kMaxColumns)
    file::malformed();
  head = take_text(item);
  tail = take_text(item);
  cells.clear();
  while (!item.empty()) {
    const std::uint64_t column = take_varint(item);
    if (column >= width || (!cells.empty() && column <= cells.back().column)) file::malformed();
    cells.push_back({column, take_text(item)});
  }
}

}  // namespace latcrypt::archive
