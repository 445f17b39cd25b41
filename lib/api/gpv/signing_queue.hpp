#pragma once

#include <deque>
#include <memory>

#include "api/gpv/signature.hpp"
#include "latcrypt/gpv.hpp"

namespace latcrypt::api::gpv {

/// This class implements BatchSigner, and gpv::sign() as a queue of one.
class SigningQueue {
 public:
  SigningQueue(Engine& engine, const SecretKey& key, const math::SignOptions& options);

  void push(Source& message);
  void pop(Sink& signature);

 private:
  struct Pending {
    math::Nonce nonce;
    Digest hash;
    Bytes vector{};  ///< It is empty until the preimage has been sampled.
  };

  Engine& engine_;
  math::SignOptions options_;
  Label key_;
  std::shared_ptr<Backend> backend_;
  std::shared_ptr<const math::Signer> signer_;
  std::deque<Pending> messages_;
};

}  // namespace latcrypt::api::gpv
