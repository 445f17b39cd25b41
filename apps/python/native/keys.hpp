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

template <class Key>
std::vector<Key> keys_in(const Call& call, const std::vector<Shared<Key>>& shared) {
  std::vector<Key> keys;
  keys.reserve(shared.size());
  for (const Shared<Key>& key : shared) keys.push_back(key.in(call));
  return keys;
}

std::optional<SecretBytes> secret_of(const std::optional<nb::bytes>& passphrase);

void bind_keys(nb::module_& module);
void bind_schemes(nb::module_& module);
void bind_inner_products(nb::module_& module);
void bind_ledger(nb::module_& module);
void bind_archives(nb::module_& module);

}  // namespace latcrypt::python
