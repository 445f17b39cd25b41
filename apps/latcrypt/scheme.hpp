#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"
#include "files/batch.hpp"
#include "latcrypt/crypt.hpp"
#include "latcrypt/keys.hpp"
#include "session.hpp"

namespace latcrypt::cli {

/// A scheme's part in a verb that serves several. The verb handles files, batches, armor and passphrases.
template <class Function>
struct Part {
  /// The verb takes these for this scheme, and refuses them for any that does not list them.
  std::vector<Flag> flags{};
  /// These join the verb's help, and run in one folder with the other schemes' examples.
  std::string_view examples{};
  /// This is null if the scheme has no part in the verb.
  Function* run = nullptr;
};

/// Encrypts one input. Several threads may call it at once, each with a context of its own.
using Encryptor = std::function<void(Context&, Source&, Sink&)>;

struct Scheme {
  std::string name;
  std::string summary;
  Part<KeyPair(Session&)> setup{};
  Part<SecretKey(Session&, const SecretKey&)> keygen{};
  /// This runs once for a batch, and returns what is done to each input.
  Part<Encryptor(Session&, const PublicKey&, const EncryptSettings&)> encrypt{};
  Part<DecryptSettings(const Arguments&)> decrypt{};
};

/// A scheme whose `decrypt` takes no flags uses this as its part.
DecryptSettings plain_decryptor(const Arguments& args);

// Each is defined in schemes/NAME.cpp, and listed in scheme.cpp.
std::vector<Scheme> key_policy_schemes();
Scheme cpabe_scheme();
Scheme ibe_scheme();
Scheme gpv_scheme();
Scheme pre_bv_scheme();
Scheme pre_gsw_scheme();
Scheme ipfe_scheme();

const std::vector<Scheme>& schemes();
/// Refuses a name that no scheme has.
const Scheme& scheme_named(std::string_view name);

/// Adds the flags and examples of every scheme that has a part in the command.
template <class Function>
Command with_schemes(Part<Function> Scheme::*verb, Command command) {
  for (const Scheme& scheme : schemes()) {
    const Part<Function>& part = scheme.*verb;
    if (part.run == nullptr) continue;
    command.scheme_flags.push_back({scheme.name, part.flags});
    command.examples += part.examples;
  }
  return command;
}

/// Returns one scheme's part, after refusing the flags that belong to the others.
template <class Function>
Function& part_of(std::string_view name, Part<Function> Scheme::*verb, const Session& session) {
  const Scheme& scheme = scheme_named(name);
  session.args().restrict_to(scheme.name);
  return *(scheme.*verb).run;
}

}  // namespace latcrypt::cli
