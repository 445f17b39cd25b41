#include "latcrypt/printable.hpp"

#include <utf8proc.h>

#include "base/hash.hpp"

namespace latcrypt {
namespace {

// A terminal obeys control characters. Line separators and bidirectional overrides rearrange what it shows.
bool acts_on_terminal(utf8proc_int32_t point) {
  return point < 0x20 || (point >= 0x7F && point <= 0x9F) || (point >= 0x2028 && point <= 0x202E) ||
         (point >= 0x2066 && point <= 0x2069);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string out;
  for (ByteView rest = bytes_of(text); !rest.empty();) {
    utf8proc_int32_t point = 0;
    const utf8proc_ssize_t size = utf8proc_iterate(rest.data(), std::ssize(rest), &point);
    const ByteView character = rest.first(size > 0 ? static_cast<std::size_t>(size) : 1);
    if (size > 0 && !acts_on_terminal(point)) {
      out += text_of(character);
    } else {
      for (const std::uint8_t& byte : character) out += "\\x" + to_hex({&byte, 1});
    }
    rest = rest.subspan(character.size());
  }
  return out;
}

}  // namespace latcrypt
