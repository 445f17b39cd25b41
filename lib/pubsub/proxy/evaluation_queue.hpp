#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "core/engine.hpp"
#include "pubsub/broker/streams.hpp"
#include "pubsub/lru.hpp"
#include "pubsub/proxy/policy.hpp"
#include "pubsub/wire/batch.hpp"

namespace latcrypt::pubsub {

/// A registration that nobody has used for so long is forgotten, with its plan and its evaluations.
inline constexpr std::chrono::minutes kRegistrationLife{10};

/// This bound keeps a subscriber from queueing work, and the memory of its diagrams, without end.
inline constexpr std::size_t kMostUnderWay = 256;

/// An evaluated envelope, or the Error that it gave.
using Evaluation = std::shared_future<Bytes>;

bool is_ready(const Evaluation& evaluation);

/// Evaluates each envelope once for each policy. It works on a thread of its own, so that the proxy goes on
/// answering however long a plan takes.
class EvaluationQueue {
 public:
  EvaluationQueue(api::Engine& engine, const Streams& streams, std::size_t cache_bytes);
  /// Waits for the evaluation at hand.
  ~EvaluationQueue();

  /// Starts an evaluation, unless it is cached or under way. While kMostUnderWay others wait, the result is
  /// not valid(), and the caller must try again.
  Evaluation evaluate(const std::shared_ptr<const RegisteredPolicy>& policy, const Group& group);

 private:
  using Key = std::tuple<Digest, Digest, Pieces>;
  struct Job {
    Key key;
    std::shared_ptr<const RegisteredPolicy> policy;
    std::promise<Bytes> result;
  };

  void work();
  std::optional<Job> next_job();
  void finish(Job& job);
  Bytes run(const RegisteredPolicy& policy, const Digest& envelope, const Pieces& pieces);
  std::shared_ptr<const keypolicy::Evaluator> evaluator_for(const RegisteredPolicy& policy);

  api::Engine& engine_;
  const Streams& streams_;
  std::size_t plan_bytes_;
  /// Only the worker thread uses the plans.
  Lru<Digest, const keypolicy::Evaluator> plans_;

  std::mutex mutex_;
  std::condition_variable changed_;
  bool stopping_ = false;
  std::deque<Job> jobs_;
  std::map<Key, Evaluation> under_way_;
  Lru<Key, Evaluation> done_;
  std::thread worker_;
};

}  // namespace latcrypt::pubsub
