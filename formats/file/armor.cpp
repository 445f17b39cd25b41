#include "file/armor.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "base/byte_order_mark.hpp"

namespace latcrypt::file {
namespace {

constexpr std::string_view kBlank = " \t\r\n";
constexpr std::size_t kLineBytes = 48;
constexpr std::size_t kLineDigits = 64;
constexpr std::size_t kTextPerWrite = std::size_t{64} * 1024;

[[noreturn]] void bad_armor() { throw Error(Cause::damaged, "damaged: the armor is not valid base64"); }

bool is_blank(std::uint8_t c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

// The last group of four digits has spare bits, which must be zero so that no digit can change unnoticed.
bool is_canonical(ByteView last_digits, ByteView last_bytes) {
  std::array<std::uint8_t, 5> again{};
  EVP_EncodeBlock(again.data(), last_bytes.data(), static_cast<int>(last_bytes.size()));
  return std::ranges::equal(last_digits, ByteView(again).first(4));
}

}  // namespace

bool take_armor_begin(BufferedSource& text) {
  std::string_view start = text_of(text.peek(BufferedSource::kCapacity));
  const std::size_t mark = start.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  if (start.find_first_not_of(kBlank, mark) != mark) {
    std::ignore = text.has_ahead(mark + kMaxBlanksBeforeArmor + kArmorBegin.size());
    start = text_of(text.peek());
  }
  const std::size_t at = std::min(start.find_first_not_of(kBlank, mark), start.size());
  if (at - mark > kMaxBlanksBeforeArmor) {
    throw Error(Cause::request,
                "starts with over 16 KiB of blank space, the most that may come before armor");
  }
  if (!start.substr(at).starts_with(kArmorBegin)) return false;
  text.skip(at + kArmorBegin.size());
  return true;
}

std::size_t ArmorSource::read(ByteSpan buffer) {
  while (position_ == decoded_.size() && !ended_) decode_more();
  const std::size_t count = std::min(buffer.size(), decoded_.size() - position_);
  std::copy_n(decoded_.data() + position_, count, buffer.begin());
  position_ += count;
  return count;
}

void ArmorSource::decode_more() {
  gather_digits();
  const std::size_t groups = digits_.size() / 4;
  if (ended_ && digits_.size() % 4 != 0) bad_armor();
  decoded_.resize(3 * groups);
  position_ = 0;
  if (groups == 0) return;

  // OpenSSL's base64 indexes a table by the data, also for a secret key: docs/security.md lists that.
  // It reads "=" as a zero wherever it stands.
  const ByteView digits = ByteView(digits_).first(4 * groups);
  const std::size_t padding = digits.size() - std::min(text_of(digits).find('='), digits.size());
  if (padded_ || padding > 2) bad_armor();
  const int size = EVP_DecodeBlock(decoded_.data(), digits.data(), static_cast<int>(digits.size()));
  if (size != static_cast<int>(decoded_.size())) bad_armor();
  decoded_.resize(decoded_.size() - padding);
  if (!is_canonical(digits.last(4), ByteView(decoded_).last(3 - padding))) bad_armor();
  padded_ = padding != 0;
  digits_.erase(digits_.begin(), digits_.begin() + static_cast<std::ptrdiff_t>(digits.size()));
}

void ArmorSource::gather_digits() {
  const ByteView text = text_.peek();
  if (text.empty()) cut_short();
  const ByteView body = text.first(std::min(text_of(text).find('-'), text.size()));
  const std::size_t held = digits_.size();
  digits_.resize(held + body.size());
  const auto end = std::remove_copy_if(body.begin(), body.end(), digits_.data() + held,
                                       [](std::uint8_t c) { return is_blank(c); });
  digits_.resize(static_cast<std::size_t>(end - digits_.data()));
  text_.skip(body.size());
  if (body.size() < text.size()) take_end_line();
}

void ArmorSource::take_end_line() {
  if (!text_of(text_.peek(kArmorEnd.size())).starts_with(kArmorEnd)) {
    throw Error(Cause::damaged, "damaged: the armor does not end in " + std::string(kArmorEnd));
  }
  text_.skip(kArmorEnd.size());
  for (ByteView rest = text_.peek(); !rest.empty(); rest = text_.peek()) {
    if (!std::ranges::all_of(rest, is_blank))
      throw Error(Cause::damaged, "damaged: text follows the armor's END line");
    text_.skip(rest.size());
  }
  ended_ = true;
}

ArmorSink::ArmorSink(Sink& text) : text_(text) { append(kArmorBegin); }

void ArmorSink::write(ByteView bytes) {
  while (!bytes.empty()) {
    const ByteView piece = bytes.first(std::min(bytes.size(), kLineBytes - partial_line_.size()));
    bytes = bytes.subspan(piece.size());
    if (piece.size() == kLineBytes) {
      encode_line(piece);
      continue;
    }
    partial_line_.insert(partial_line_.end(), piece.begin(), piece.end());
    if (partial_line_.size() == kLineBytes) {
      encode_line(partial_line_);
      partial_line_.clear();
    }
  }
}

void ArmorSink::finish() {
  if (!partial_line_.empty()) encode_line(partial_line_);
  append(kArmorEnd);
  text_.write(lines_);
}

void ArmorSink::encode_line(ByteView bytes) {
  const std::size_t start = lines_.size();
  lines_.resize(start + kLineDigits + 1);
  const int digits = EVP_EncodeBlock(&lines_[start], bytes.data(), static_cast<int>(bytes.size()));
  lines_.resize(start + static_cast<std::size_t>(digits) + 1);
  lines_.back() = '\n';
  if (lines_.size() >= kTextPerWrite) {
    text_.write(lines_);
    lines_.clear();
  }
}

void ArmorSink::append(std::string_view line) {
  lines_.insert(lines_.end(), line.begin(), line.end());
  lines_.push_back('\n');
}

}  // namespace latcrypt::file
