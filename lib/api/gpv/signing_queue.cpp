#include "api/gpv/signing_queue.hpp"

#include "api/gpv/message.hpp"

namespace latcrypt::api::gpv {

SigningQueue::SigningQueue(Engine& engine, const SecretKey& key, const math::SignOptions& options)
    : engine_(engine),
      options_(options),
      key_(as_signing(key).label),
      backend_(backend_of(engine)),
      signer_(as_signing(key).on(backend_)) {}

void SigningQueue::push(Source& message) {
  const math::Nonce nonce = signer_->nonce();
  messages_.push_back({nonce, hash_to_sign(engine_, key_, nonce.salt(), message)});
}

void SigningQueue::pop(Sink& signature) {
  if (messages_.empty()) throw Error(Cause::request, "no message waits to be signed");
  Pending oldest = std::move(messages_.front());
  messages_.pop_front();
  if (oldest.vector.empty()) {
    backend_->threads().for_each(1 + messages_.size(), [&](std::size_t i) {
      Pending& message = i == 0 ? oldest : messages_[i - 1];
      message.vector = signer_->sign(message.hash, message.nonce);
    });
  }
  Signature{oldest.nonce.salt(), std::move(oldest.vector)}.write(key_, signature, options_.armor);
}

}  // namespace latcrypt::api::gpv
