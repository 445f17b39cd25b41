#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "latcrypt/context.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt::api {
struct PreparedState;
}

/// Detached signatures over streams of any size. A key of another scheme or kind gives Cause::request.
namespace latcrypt::gpv {

struct SignOptions {
  bool armor = false;
};

/// The half of one signature's work that needs no message. It is as secret as the key, and using it twice
/// would reveal the key: so it cannot be copied or saved, sign() takes it over, and a child of fork() cannot
/// use it.
class LATCRYPT_API Prepared {
 public:
  /// For the library's own use, as is take().
  explicit Prepared(std::unique_ptr<api::PreparedState> state);
  Prepared(Prepared&&) noexcept;
  Prepared& operator=(Prepared&&) noexcept;
  ~Prepared();

  [[nodiscard]] std::unique_ptr<api::PreparedState> take() &&;

 private:
  std::unique_ptr<api::PreparedState> state_;
};

LATCRYPT_API KeyPair setup(Context& context);

/// Each signature has a fresh salt, so no two are equal.
LATCRYPT_API void sign(Context& context, const SecretKey& key, Source& message, Sink& signature,
                       const SignOptions& options = {});

/// The offline step for `count` signatures, on all the context's threads. Each holds about 25 kB.
LATCRYPT_API std::vector<Prepared> prepare(Context& context, const SecretKey& key, std::size_t count);
/// The online step, under the key that prepared it. Throws Cause::request for one that was moved from.
LATCRYPT_API void sign(Context& context, Prepared prepared, Source& message, Sink& signature,
                       const SignOptions& options = {});

/// Returns only if the signature is good. Throws Cause::denied if it names another key, and Cause::damaged if
/// it or the message was changed.
LATCRYPT_API void verify(Context& context, const PublicKey& key, Source& message, Source& signature);

}  // namespace latcrypt::gpv
