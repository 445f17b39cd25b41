#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "latcrypt/bytes.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt::cli::age {

/// No stanza's body is longer, since age holds a whole header in memory.
inline constexpr std::size_t kLongestBody = std::size_t{64} << 20;

/// One message of the plugin protocol. The first word is the command.
struct Stanza {
  std::vector<std::string> words;
  SecretBytes body{};
};

/// The program that has started the plugin: age, rage or SOPS. Whatever breaks the protocol throws
/// Cause::request.
class Client {
 public:
  Client(Source& in, Sink& out) : in_(in), out_(out) {}

  Stanza receive();
  void send(const Stanza& stanza);

  /// Sends a command, and returns the body of the answer if that is `ok`.
  std::optional<SecretBytes> ask(std::vector<std::string> words, ByteView body = {});
  /// The same for a command that every client must accept.
  void tell(std::vector<std::string> words, ByteView body = {});

 private:
  /// Appends the next line without its newline, and returns its length.
  std::size_t read_line(SecretBytes& text, std::size_t longest);

  Source& in_;
  Sink& out_;
  SecretBytes buffer_;
  std::size_t position_ = 0;
};

}  // namespace latcrypt::cli::age
