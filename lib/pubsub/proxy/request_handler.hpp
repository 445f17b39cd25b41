#pragma once

#include <memory>
#include <optional>
#include <string>

#include "pubsub/proxy/evaluation_queue.hpp"
#include "pubsub/proxy/log.hpp"

namespace latcrypt::pubsub {

/// A request that has not been answered yet.
struct PendingRequest {
  Packet packet;
  Request request;  ///< Its views point into the packet.
  std::string client;
  /// After the deadline the subscriber is told to ask again, which shows it that a proxy is alive.
  Clock::time_point deadline;
  std::shared_ptr<const RegisteredPolicy> policy{};
  Evaluation evaluation{};
  /// A page has got this far without finding anything to send.
  Page passed{.next = request.place};
  bool saw_own_authority = false;
};

/// Answers subscribers. All that it keeps is a cache: the answers follow from the request and the streams.
class RequestHandler {
 public:
  RequestHandler(api::Engine& engine, const Streams& streams, std::size_t cache_bytes);

  /// Returns the encoded reply, or nothing while there is none yet. Throws only for the broker's failures.
  std::optional<Bytes> answer(PendingRequest& pending);

  Log& log() { return log_; }
  void expire_registrations();

 private:
  std::shared_ptr<const RegisteredPolicy> policy_of(const Registration& registration);
  std::optional<Bytes> body(PendingRequest& pending);
  Bytes start(const PendingRequest& pending);
  std::optional<Bytes> page(PendingRequest& pending);
  void skip_expired(const PendingRequest& pending, Page& page) const;
  std::optional<Bytes> envelope(PendingRequest& pending);
  Bytes piece(const PendingRequest& pending);
  std::shared_ptr<const Group> admitted_group(const PendingRequest& pending);

  const api::Engine& engine_;
  const Streams& streams_;
  Lru<Digest, const RegisteredPolicy> policies_;
  Log log_;
  EvaluationQueue evaluations_;
};

}  // namespace latcrypt::pubsub
