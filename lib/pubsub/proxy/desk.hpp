#pragma once

#include <memory>
#include <optional>
#include <string>

#include "pubsub/proxy/evaluator.hpp"
#include "pubsub/proxy/log.hpp"

namespace latcrypt::pubsub {

/// A request that has not been answered yet.
struct Question {
  Packet packet;
  Request request;  ///< Points into the packet.
  std::string client;
  /// From then on it is told to ask again, which shows the subscriber that a proxy lives.
  Clock::time_point deadline;
  std::shared_ptr<const RegisteredPolicy> policy{};
  Evaluation evaluation{};
  /// How far a page has got without finding anything to send.
  Page passed{.next = request.place};
};

/// Answers subscribers. All that it keeps is a cache: the answers follow from the request and the streams.
class Desk {
 public:
  Desk(api::Engine& engine, const Streams& streams, std::size_t cache_bytes);

  /// The encoded reply, or nothing while there is none yet. Throws only for the broker's failures.
  std::optional<Bytes> answer(Question& question);

  Log& log() { return log_; }
  void expire_registrations();

 private:
  std::shared_ptr<const RegisteredPolicy> policy_of(const Registration& registration);
  std::optional<Bytes> body(Question& question);
  Bytes start(const Question& question);
  std::optional<Bytes> page(Question& question);
  void explain_absence(const Question& question, Page& page) const;
  std::optional<Bytes> envelope(Question& question);
  Bytes piece(const Question& question);
  std::shared_ptr<const Group> admitted_group(const Question& question);

  const api::Engine& engine_;
  const Streams& streams_;
  Lru<Digest, const RegisteredPolicy> policies_;
  Log log_;
  Evaluator evaluator_;
};

}  // namespace latcrypt::pubsub
