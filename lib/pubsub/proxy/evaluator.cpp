#include "pubsub/proxy/evaluator.hpp"

#include "api/kpabe/ciphertext.hpp"
#include "core/reading.hpp"
#include "kpabe/plan.hpp"
#include "pubsub/proxy/log.hpp"

namespace latcrypt::pubsub {
namespace {

using namespace std::chrono_literals;

/// A Wires object holds this many rows.
constexpr std::size_t kRowsOfWires = 5;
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

/// Refuses what would not fit in a reply, such as a forger's endless payload.
struct ReplySink final : Sink {
  void write(ByteView more) override {
    if (bytes.size() + more.size() > kMaxBatchBytes) throw Error(Cause::damaged, "damaged: it is too long");
    bytes.insert(bytes.end(), more.begin(), more.end());
  }
  Bytes bytes;
};

}  // namespace

bool is_ready(const Evaluation& evaluation) { return evaluation.wait_for(0s) == std::future_status::ready; }

struct Evaluator::Planned {
  Planned(Backend& backend, const RegisteredPolicy& policy)
      : wires(backend, policy.params, policy.public_seed) {}

  kpabe::Wires wires;
  /// There is no plan if its rows do not fit in the cache.
  std::optional<kpabe::Plan> plan;
};

Evaluator::Evaluator(api::Engine& engine, const Streams& streams, std::size_t cache_bytes)
    : engine_(engine),
      streams_(streams),
      backend_(engine.backend({})),
      plan_bytes_(cache_bytes / 2),
      plans_(plan_bytes_),
      done_(cache_bytes / 2),
      worker_([this] { work(); }) {}

Evaluator::~Evaluator() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  worker_.join();
}

Evaluation Evaluator::evaluate(const std::shared_ptr<const RegisteredPolicy>& policy, const Group& group) {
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

void Evaluator::work() {
  while (std::optional<Job> job = next_job()) finish(*job);
}

std::optional<Evaluator::Job> Evaluator::next_job() {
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
void Evaluator::finish(Job& job) {
  std::optional<std::size_t> size;
  try {
    const auto& [registration, envelope, pieces] = job.key;
    Bytes evaluated = run(*job.policy, envelope, pieces);
    evaluated.shrink_to_fit();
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

Bytes Evaluator::run(const RegisteredPolicy& policy, const Digest& envelope, const Pieces& pieces) {
  PieceSource in(streams_, pieces);
  ReplySink out;
  api::read_file(in, [&](const api::Label& label, file::Reader& reader) {
    label.expect(api::kpabe::kScheme, api::Kind::ciphertext);
    if (label.params.canonical() != api::kpabe::params_value(policy.params).canonical() ||
        api::kpabe::digest_in(reader.header()) != envelope) {
      throw Error(Cause::damaged, "damaged or forged: it is not the one that the batch names");
    }
    api::kpabe::Received received = api::kpabe::read_lattice(reader, label, *backend_, policy.params);
    const auto planned = plan(policy);
    received.lattice = planned->plan
                           ? kpabe::evaluate(*planned->plan, std::move(received.lattice))
                           : kpabe::evaluate(planned->wires, policy.diagram, std::move(received.lattice));
    file::Writer writer(reader.header());
    api::kpabe::add_evaluated(writer, received, policy.diagram);
    api::rewrite_ciphertext(writer, reader, out, /*armor=*/false);
  });
  return std::move(out.bytes);
}

std::shared_ptr<Evaluator::Planned> Evaluator::plan(const RegisteredPolicy& policy) {
  const std::size_t nodes = policy.diagram.nodes.size();
  const std::size_t row = policy.params.k() * policy.params.ring().element_bytes();
  const std::size_t edges =
      std::min(plan_bytes_ / kEdgeShare, nodes * policy::kRadix * policy.params.k() * row);
  if (auto known = plans_.find(policy.id)) {
    // Edges pay only from the second envelope on.
    if (known->plan) known->plan->cache_edges(edges);
    return known;
  }
  auto planned = std::make_shared<Planned>(*backend_, policy);
  const std::size_t bytes = (nodes + kRowsOfWires) * row + edges;
  if (bytes > plan_bytes_) return planned;
  plans_.make_room(bytes);
  planned->plan.emplace(planned->wires, policy.diagram);
  engine_.log(LogLevel::detail, "planned " + policy.name());
  return plans_.insert(policy.id, planned, bytes);
}

}  // namespace latcrypt::pubsub
