#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "latcrypt/context.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt::api {
struct PreparedState;
namespace gpv {
class SigningQueue;
}
}  // namespace latcrypt::api

/// These functions make and verify detached signatures over streams of any size. A key of another scheme or
/// kind gives Cause::request.
namespace latcrypt::gpv {

struct SignOptions {
  bool armor = false;
};

/// A Prepared holds the half of one signature's work that needs no message. It is as secret as the key, and
/// using it twice would reveal the key: so it cannot be copied or saved, sign() takes it over, and a child of
/// fork() cannot use it.
///
/// Its coins cannot depend on the message. So a few signatures reveal the key if a snapshot of a virtual
/// machine is resumed twice, whether that repeats a Prepared or the system's randomness for a later one. The
/// other ways to sign are safe from that.
class LATCRYPT_API Prepared {
 public:
  /// This constructor and take() are for the library's own use.
  explicit Prepared(std::unique_ptr<api::PreparedState> state);
  Prepared(Prepared&&) noexcept;
  Prepared& operator=(Prepared&&) noexcept;
  ~Prepared();

  [[nodiscard]] std::unique_ptr<api::PreparedState> take() &&;

 private:
  std::unique_ptr<api::PreparedState> state_;
};

LATCRYPT_API KeyPair setup(Context& context);

/// Each signature has a fresh salt. Its coins also depend on the key and the message, so the key stays safe
/// if the system's randomness repeats.
///
/// Every way to sign throws Cause::request for a message of 54 bytes that starts with the line
/// "latcrypt pubsub batch": its signature would endorse a published batch.
LATCRYPT_API void sign(Context& context, const SecretKey& key, Source& message, Sink& signature,
                       const SignOptions& options = {});

/// Signs a queue of messages as sign() does, on all the context's threads. A call that throws concerns its
/// own message alone, and leaves that message out of the queue.
class LATCRYPT_API BatchSigner {
 public:
  /// `context` must outlive it.
  BatchSigner(Context& context, const SecretKey& key, const SignOptions& options = {});
  BatchSigner(BatchSigner&&) noexcept;
  BatchSigner& operator=(BatchSigner&&) noexcept;
  ~BatchSigner();

  /// Reads a message to its end. Each message in the queue holds up to 12 kB, whatever its size.
  void push(Source& message);
  /// Writes the signature of the oldest message.
  void pop(Sink& signature);

 private:
  std::unique_ptr<api::gpv::SigningQueue> queue_;
};

/// Runs the offline step for `count` signatures, on all the context's threads. Each holds about 25 kB.
LATCRYPT_API std::vector<Prepared> prepare(Context& context, const SecretKey& key, std::size_t count);
/// Runs the online step, with the key that was given to prepare(). Throws Cause::request for a Prepared that
/// was moved from.
LATCRYPT_API void sign(Context& context, Prepared prepared, Source& message, Sink& signature,
                       const SignOptions& options = {});

/// Returns only if the signature is good. Throws Cause::denied if it names another key, and Cause::damaged if
/// it or the message was changed.
LATCRYPT_API void verify(Context& context, const PublicKey& key, Source& message, Source& signature);
/// Does the same with whichever of the keys the signature names, and returns that key's index.
LATCRYPT_API std::size_t verify(Context& context, std::span<const PublicKey> keys, Source& message,
                                Source& signature);

}  // namespace latcrypt::gpv
