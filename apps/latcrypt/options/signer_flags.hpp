#pragma once

#include <vector>

#include "session.hpp"

/// The flags that sign a file, and that ask who signed it. Each function takes any class of settings.
namespace latcrypt::cli {

inline constexpr Flag kSignWith{"--sign", "KEY", "Sign the content and its readers with this gpv key"};
inline constexpr Flag kFromSigner{"--from", "PUB",
                                  "Take only what this gpv key signed, and exit 4 for anything\n"
                                  "else. Repeats",
                                  true};

/// Loads the public keys of a flag that repeats.
inline std::vector<PublicKey> public_keys(Session& session, const Flag& flag) {
  std::vector<PublicKey> keys;
  for (const std::string& path : session.args().values(flag))
    keys.push_back(PublicKey::load(session.open(flag, path)));
  return keys;
}

template <class Settings>
Settings with_signer(Session& session, Settings settings) {
  if (session.args().has(kSignWith)) settings.sign(session.secret_key(kSignWith));
  return settings;
}

/// `signers` are the keys of --from. A verb loads them once, since one may come from a pipe.
template <class Settings>
Settings with_trusted(const std::vector<PublicKey>& signers, Settings settings) {
  if (!signers.empty()) settings.from(signers);
  return settings;
}

}  // namespace latcrypt::cli
