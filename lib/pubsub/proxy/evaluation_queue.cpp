#include "pubsub/proxy/evaluation_queue.hpp"

#include "keypolicy/envelope.hpp"
#include "pubsub/proxy/log.hpp"

namespace latcrypt::pubsub {
namespace {

using namespace std::chrono_literals;

/// No plan's edges take more than this share of the cache.
constexpr std::size_t kEdgeShare = 32;

/// Reads an envelope a piece at a time.
class PieceSource final : public Source {
 public:
  PieceSource(const Streams& streams, const Pieces& pieces) : streams_(streams), rest_(pieces) {}

  std::size_t read(ByteSpan buffer) override {
    std::size_t count = unread_.read(buffer);
    for (; count == 0 && !rest_.empty(); rest_ = rest_.subspan(1)) {
      unread_ = MemorySource(piece_.emplace(read_piece(streams_, rest_.front())).bytes());
      count = unread_.read(buffer);
    }
    return count;
  }

 private:
  const Streams& streams_;
  std::span<const std::uint64_t> rest_;
  std::optional<Packet> piece_;
  MemorySource unread_{{}};
};

}  // namespace

bool is_ready(const Evaluation& evaluation) { return evaluation.wait_for(0s) == std::future_status::ready; }

EvaluationQueue::EvaluationQueue(api::Engine& engine, const Streams& streams, std::size_t cache_bytes)
    : engine_(engine),
      streams_(streams),
      plan_bytes_(cache_bytes / 2),
      plans_(plan_bytes_),
      done_(cache_bytes / 2) {
  engine.expect_endless_work();
  // A back end that cannot be had stops the proxy at its start.
  engine.backend({});
  worker_ = std::thread([this] { work(); });
}

EvaluationQueue::~EvaluationQueue() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  worker_.join();
}

Evaluation EvaluationQueue::evaluate(const std::shared_ptr<const RegisteredPolicy>& policy,
                                     const Group& group) {
  const Key key{policy->id, group.envelope, group.pieces};
  const std::lock_guard lock(mutex_);
  if (const auto done = done_.find(key)) return *done;
  if (under_way_.size() >= kMostUnderWay && !under_way_.contains(key)) return {};
  const auto [entry, is_new] = under_way_.try_emplace(key);
  if (is_new) {
    entry->second = jobs_.emplace_back(Job{key, policy, {}}).result.get_future().share();
    changed_.notify_one();
  }
  return entry->second;
}

void EvaluationQueue::work() {
  while (std::optional<Job> job = next_job()) finish(*job);
}

std::optional<EvaluationQueue::Job> EvaluationQueue::next_job() {
  std::unique_lock lock(mutex_);
  do {
    plans_.drop_unused_since(Clock::now() - kRegistrationLife);
    done_.drop_unused_since(Clock::now() - kRegistrationLife);
  } while (!changed_.wait_for(lock, 10s, [&] { return stopping_ || !jobs_.empty(); }));
  if (stopping_) return std::nullopt;
  Job job = std::move(jobs_.front());
  jobs_.pop_front();
  return job;
}

// A failure reaches those who wait for it, and is not kept.
void EvaluationQueue::finish(Job& job) {
  std::optional<std::size_t> size;
  try {
    const auto& [registration, envelope, pieces] = job.key;
    Bytes evaluated = run(*job.policy, envelope, pieces);
    size = evaluated.size();
    engine_.log(LogLevel::detail, "evaluated an envelope for " + job.policy->name());
    job.result.set_value(std::move(evaluated));
  } catch (...) {
    job.result.set_exception(std::current_exception());
  }
  const std::lock_guard lock(mutex_);
  const auto entry = under_way_.extract(job.key);
  if (size) done_.insert(job.key, std::make_shared<Evaluation>(entry.mapped()), *size);
}

Bytes EvaluationQueue::run(const RegisteredPolicy& policy, const Digest& envelope, const Pieces& pieces) {
  PieceSource start(streams_, pieces);
  const EnvelopeHeader header = keypolicy::read_envelope_header(start);
  if (header.scheme != policy.scheme || header.params != policy.params || header.name != envelope)
    throw Error(Cause::damaged, "damaged or forged: it is not the one that the batch names");
  PieceSource whole(streams_, pieces);
  return keypolicy::evaluate_envelope(engine_, *evaluator_for(policy), whole);
}

std::shared_ptr<const keypolicy::Evaluator> EvaluationQueue::evaluator_for(const RegisteredPolicy& policy) {
  if (auto known = plans_.find(policy.id)) return known;
  const std::size_t edge_bytes = plan_bytes_ / kEdgeShare;
  const std::size_t bytes = policy.evaluator->plan_bytes(edge_bytes);
  if (bytes == 0 || bytes > plan_bytes_) return policy.evaluator;
  plans_.make_room(bytes);
  const auto plan = policy.evaluator->plan(engine_, edge_bytes);
  engine_.log(LogLevel::detail, "planned " + policy.name());
  return plans_.insert(policy.id, plan, bytes);
}

}  // namespace latcrypt::pubsub
