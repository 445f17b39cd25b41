// write_json(): a message as one line.

#include <openssl/evp.h>
#include <utf8proc.h>

#include <array>
#include <ctime>

#include "file/value.hpp"
#include "latcrypt/pubsub.hpp"

namespace latcrypt::pubsub {
namespace {

/// The size is a multiple of 3, so that slices of base64 join up.
constexpr std::size_t kSliceBytes = std::size_t{48} << 10U;

/// Text is UTF-8 without NUL.
bool is_text(ByteView bytes) {
  while (!bytes.empty()) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t size = utf8proc_iterate(bytes.data(), std::ssize(bytes), &code);
    if (size <= 0 || code == 0) return false;
    bytes = bytes.subspan(static_cast<std::size_t>(size));
  }
  return true;
}

std::string rfc3339(std::chrono::system_clock::time_point time) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  const auto micros =
      std::chrono::floor<std::chrono::microseconds>(time.time_since_epoch()).count() % 1'000'000;
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%T.", gmtime_r(&seconds, &parts));
  return text.data() + std::to_string(1'000'000 + micros).substr(1) + "Z";
}

void write_text(ByteView text, Sink& out) {
  while (!text.empty()) {
    std::size_t size = std::min(text.size(), kSliceBytes);
    while (size < text.size() && (text[size] & 0xC0U) == 0x80U) ++size;
    std::string quoted = file::Value(text_of(text.first(size))).canonical();
    out.write(bytes_of(quoted).subspan(1, quoted.size() - 2));
    // The JSON library's own copies are not wiped, since it takes no allocator here.
    wipe(quoted.data(), quoted.size());
    text = text.subspan(size);
  }
}

void write_base64(ByteView bytes, Sink& out) {
  SecretBytes digits(std::min(bytes.size(), kSliceBytes) / 3 * 4 + 5);
  for (std::size_t at = 0; at < bytes.size(); at += kSliceBytes) {
    const auto size = static_cast<int>(std::min(kSliceBytes, bytes.size() - at));
    out.write(
        ByteView(digits).first(static_cast<std::size_t>(EVP_EncodeBlock(digits.data(), &bytes[at], size))));
  }
}

}  // namespace

void write_json(const Message& message, Sink& out) {
  const bool as_text = is_text(message.content);
  std::string head = R"({"seq":)" + std::to_string(message.seq) + R"(,"time":")" + rfc3339(message.time);
  head.append(R"(","publisher":")").append(message.publisher);
  if (!message.signer.empty()) head.append(R"(","signer":")").append(message.signer);
  head.append(R"(","attributes":)")
      .append(message.attributes)
      .append(as_text ? R"(,"text":")" : R"(,"base64":")");
  out.write(bytes_of(head));
  (as_text ? write_text : write_base64)(message.content, out);
  out.write(bytes_of("\"}\n"));
}

}  // namespace latcrypt::pubsub
