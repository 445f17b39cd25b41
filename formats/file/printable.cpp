#include "latcrypt/printable.hpp"

#include "base/hash.hpp"

namespace latcrypt {
namespace {

// The length of the control character that `bytes` start with, or 0.
std::size_t control_size(ByteView bytes) {
  if (bytes[0] < 0x20 || bytes[0] == 0x7F) return 1;
  return bytes.size() >= 2 && bytes[0] == 0xC2 && bytes[1] >= 0x80 && bytes[1] < 0xA0 ? 2 : 0;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string out;
  for (ByteView rest = bytes_of(text); !rest.empty();) {
    const std::size_t size = control_size(rest);
    for (std::size_t i = 0; i < size; ++i) out += "\\x" + to_hex(rest.subspan(i, 1));
    if (size == 0) out += text_of(rest).front();
    rest = rest.subspan(size == 0 ? 1 : size);
  }
  return out;
}

}  // namespace latcrypt
