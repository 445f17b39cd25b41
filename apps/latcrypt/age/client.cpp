#include "age/client.hpp"

#include <algorithm>

#include "age/encodings.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::cli::age {
namespace {

constexpr std::string_view kArrow = "->";
constexpr std::size_t kLineDigits = 64;
/// Another plugin's stanza may have long arguments, and must still be passed over.
constexpr std::size_t kLongestFirstLine = std::size_t{1} << 20;
constexpr std::size_t kReadSize = std::size_t{64} * 1024;

void expect_protocol(bool holds, const char* fault) {
  if (!holds) throw Error(Cause::request, std::string("the input is not age's plugin protocol: ") + fault);
}

std::vector<std::string> words_in(std::string_view line) {
  std::vector<std::string> words(1);
  for (const char c : line) {
    expect_protocol(c >= ' ' && c <= '~', "a command is not ASCII");
    if (c == ' ') {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  expect_protocol(words.size() > 1 && words.front() == kArrow && std::ranges::count(words, "") == 0,
                  "a command is expected");
  words.erase(words.begin());
  return words;
}

}  // namespace

// Looking for a line's end branches on the secret in it, but tells only its length.
std::size_t Client::read_line(SecretBytes& text, std::size_t longest) {
  const std::size_t start = text.size();
  while (true) {
    if (position_ == buffer_.size()) {
      buffer_.resize(kReadSize);
      buffer_.resize(in_.read(buffer_));
      position_ = 0;
      expect_protocol(!buffer_.empty(), "it ends too soon");
    }
    const ByteView rest = ByteView(buffer_).subspan(position_);
    const ByteView part = rest.first(std::min(text_of(rest).find('\n'), rest.size()));
    expect_protocol(text.size() - start + part.size() <= longest, "a line is too long");
    text.insert(text.end(), part.begin(), part.end());
    position_ += part.size();
    if (part.size() == rest.size()) continue;
    ++position_;
    return text.size() - start;
  }
}

Stanza Client::receive() {
  SecretBytes line;
  read_line(line, kLongestFirstLine);
  std::vector<std::string> words = words_in(text_of(line));
  SecretBytes digits;
  while (read_line(digits, kLineDigits) == kLineDigits)
    expect_protocol(digits.size() / 4 * 3 <= kLongestBody, "a stanza has over 64 MiB");
  std::optional<SecretBytes> body = from_base64(digits);
  expect_protocol(body.has_value(), "a body is not base64");
  return {std::move(words), std::move(*body)};
}

void Client::send(const Stanza& stanza) {
  std::string line(kArrow);
  for (const std::string& word : stanza.words) line += ' ' + word;
  SecretBytes text(line.begin(), line.end());
  text.push_back('\n');
  const SecretBytes digits = to_base64(stanza.body);
  // The last line is short, even if that leaves it empty.
  for (std::size_t start = 0; start <= digits.size(); start += kLineDigits) {
    const ByteView part = ByteView(digits).subspan(start, std::min(kLineDigits, digits.size() - start));
    text.insert(text.end(), part.begin(), part.end());
    text.push_back('\n');
  }
  out_.write(text);
}

std::optional<SecretBytes> Client::ask(std::vector<std::string> words, ByteView body) {
  send({std::move(words), {body.begin(), body.end()}});
  Stanza answer = receive();
  if (answer.words.front() != "ok") return std::nullopt;
  return std::move(answer.body);
}

void Client::tell(std::vector<std::string> words, ByteView body) {
  expect_protocol(ask(std::move(words), body).has_value(), "a result was not accepted");
}

}  // namespace latcrypt::cli::age
