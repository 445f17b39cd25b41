#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace latcrypt::pubsub {

/// What precedes the @ of a URL, percent-decoded. Without a password, `user` is a token.
struct Login {
  std::string user;
  std::string password;
};

/// The URLs of a broker's nodes. The login is taken out of them, because only some releases of libnats would
/// decode it.
struct Urls {
  /// Takes URLs with commas between them. Throws Cause::request.
  explicit Urls(std::string_view list);

  std::vector<std::string> servers;
  Login login;
  /// The hosts and ports, which a message may show.
  std::string hosts;
};

}  // namespace latcrypt::pubsub
