#pragma once

#include <string>
#include <string_view>

#include "base/secret.hpp"
#include "latcrypt/keys.hpp"

namespace latcrypt::authority {

/// Gives each line of a ledger a MAC that covers the lines before it, as formats/spec/ledger.md specifies.
class Chain {
 public:
  explicit Chain(const SecretKey& master);

  /// Takes a JSON object, and returns it with its last member `mac` and a newline.
  std::string seal(std::string_view object);
  /// Takes the next line, without its line end. Returns false, with nothing changed, if its MAC is wrong.
  [[nodiscard]] bool accept(std::string_view line);
  /// Says whether the line ends in a whole MAC, right or wrong.
  static bool is_finished(std::string_view line);

 private:
  [[nodiscard]] std::string mac_of(std::string_view body) const;

  Seed key_;
  /// The MAC of the last line, in hexadecimal.
  std::string last_;
};

}  // namespace latcrypt::authority
