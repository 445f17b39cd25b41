#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "latcrypt/keys.hpp"
#include "streams.hpp"

namespace latcrypt::python {

using Texts = std::vector<std::string>;

/// A key keeps its expansion for one context only. So calls that overlap each use a copy of their own, which
/// is loaded when its context first needs it.
template <class Key>
class Shared {
 public:
  explicit Shared(Key key) : key_(std::move(key)) {}

  /// This one serves where no arithmetic is done.
  [[nodiscard]] const Key& key() const { return key_; }

  [[nodiscard]] const Key& in(const Call& call) const {
    if (call.index() == 0) return key_;
    const std::lock_guard lock(copies_->mutex);
    if (const auto found = copies_->keys.find(call.index()); found != copies_->keys.end())
      return found->second;
    MemorySink saved;
    key_.save(saved);
    return copies_->keys.emplace(call.index(), Key::load(MemorySource(saved.bytes()))).first->second;
  }

 private:
  struct Copies {
    std::mutex mutex;
    std::map<std::size_t, Key> keys;
  };

  Key key_;
  std::shared_ptr<Copies> copies_ = std::make_shared<Copies>();
};

using SharedPublic = Shared<PublicKey>;
using SharedSecret = Shared<SecretKey>;
using Signer = std::optional<SharedSecret>;
using Signers = std::optional<std::vector<SharedPublic>>;

template <class Key>
std::vector<Key> keys_in(const Call& call, const std::vector<Shared<Key>>& shared) {
  std::vector<Key> keys;
  keys.reserve(shared.size());
  for (const Shared<Key>& key : shared) keys.push_back(key.in(call));
  return keys;
}

/// These two give any of the library's settings the signer, or the trusted signers, if there are some.
template <class Settings>
Settings signing(const Call& call, Settings settings, const Signer& signer) {
  if (signer) settings.sign(signer->in(call));
  return settings;
}

template <class Settings>
Settings trusting(const Call& call, Settings settings, const Signers& signers) {
  if (signers) settings.from(keys_in(call, *signers));
  return settings;
}

std::optional<SecretBytes> secret_of(const std::optional<nb::bytes>& passphrase);

void bind_keys(nb::module_& module);
void bind_schemes(nb::module_& module);
void bind_inner_products(nb::module_& module);
void bind_ledger(nb::module_& module);
void bind_archives(nb::module_& module);

}  // namespace latcrypt::python
