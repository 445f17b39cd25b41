#pragma once

#include <string>
#include <string_view>

#include "latcrypt/latcrypt.hpp"
#include "support/files.hpp"

namespace latcrypt::test {

template <class Handle>
std::string saved(const Handle& handle) {
  return written_by([&](Sink& out) { handle.save(out); });
}

template <class Handle>
Handle loaded(std::string_view file) {
  MemorySource in(bytes_of(file));
  return Handle::load(in);
}

inline Report inspected(std::string_view file, const InspectOptions& options = {}) {
  MemorySource in(bytes_of(file));
  return inspect(in, options);
}

/// Sets up a KP-ABE authority, and wraps the public API so that files are strings.
struct Authority {
  explicit Authority(const Schema& schema, ContextOptions options = {})
      : context(std::move(options)), keys(kpabe::setup(context, schema)) {}

  [[nodiscard]] Policy policy(std::string_view text) const {
    return Policy::parse(keys.public_key.schema(), text);
  }
  SecretKey key(std::string_view text) { return kpabe::keygen(context, keys.secret_key, policy(text)); }
  Plan plan(std::string_view text) { return kpabe::plan(context, keys.public_key, policy(text)); }

  std::string encrypt(const Attributes& attributes, std::string_view plain,
                      const EncryptOptions& options = {}) {
    return piped(plain, [&](Source& in, Sink& out) {
      kpabe::encrypt(context, keys.public_key, attributes, in, out, options);
    });
  }
  std::string eval(const Plan& plan, std::string_view file, const kpabe::EvalOptions& options = {}) {
    return piped(file, [&](Source& in, Sink& out) { kpabe::eval(context, plan, in, out, options); });
  }
  std::string decrypt(const SecretKey& key, std::string_view file, const DecryptOptions& options = {}) {
    return piped(file, [&](Source& in, Sink& out) { latcrypt::decrypt(context, key, in, out, options); });
  }
  std::optional<Cause> refusal(const SecretKey& key, std::string_view file,
                               const DecryptOptions& options = {}) {
    return failure_of([&] { decrypt(key, file, options); });
  }

  Context context;
  KeyPair keys;
};

}  // namespace latcrypt::test
