#pragma once

#include <span>
#include <vector>

#include "command.hpp"
#include "latcrypt/keys.hpp"
#include "session.hpp"

namespace latcrypt::cli {

inline constexpr Flag kKeys{kKey.names, "FILE", "A secret key, or a folder of them. Repeats", true};

/// The keys of a verb whose -k repeats and may name a folder, in the order in which they were given.
class Keyring {
 public:
  /// These say which keys a folder gives. A key that is named itself is always taken, so that the verb can
  /// say what is wrong with it.
  enum class Use {
    decrypt,    ///< The keys that decrypt.
    reseal,     ///< Those, and master keys.
    subscribe,  ///< Users' keys of the key-policy schemes.
  };

  /// Loads every key, and asks for passphrases. It refuses a folder that has no key for this use.
  Keyring(Session& session, Use use);

  /// There is at least one.
  [[nodiscard]] std::span<const SecretKey> keys() const { return keys_; }

 private:
  void add_folder(Session& session, const std::string& folder, Use use);

  std::vector<SecretKey> keys_;
};

}  // namespace latcrypt::cli
