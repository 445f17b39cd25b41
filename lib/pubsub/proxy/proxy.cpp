// The proxy's loop: it listens, and replies.

#include <list>

#include "core/settings.hpp"
#include "pubsub/broker/retry_policy.hpp"
#include "pubsub/proxy/peers.hpp"
#include "pubsub/proxy/request_handler.hpp"

namespace latcrypt::pubsub {

struct ProxyFields {
  ProxyOptions options;
  std::optional<std::uint64_t> max_bytes{};
};

namespace {

using namespace std::chrono_literals;

constexpr auto kTick = 200ms;
constexpr auto kLongestHold = 500ms;
/// The proxy takes in at most this many packets before it turns to the pending requests again.
constexpr int kPacketsPerRound = 1000;
/// A smaller channel would have room for only a few pieces.
constexpr std::uint64_t kLeastChannelBytes = 10'000'000;

class Proxy {
 public:
  Proxy(api::Engine& engine, const Broker& broker, const ProxyFields& settings)
      : engine_(engine),
        changes_{settings.options.replicas, settings.options.retain, settings.max_bytes},
        connection_(broker),
        handler_(engine, streams_, settings.options.cache_bytes) {}

  void run(const Control& control) {
    RetryPolicy{engine_, 30s, control.stop}.run([&] { streams_.prepare(changes_); });
    Subscription inbox(connection_, connection_.names().to_proxies());
    if (control.ready) control.ready();
    while (!control.stop || !control.stop()) {
      listen(inbox);
      tick();
      pending_.remove_if([&](PendingRequest& pending) { return reply(pending); });
    }
  }

 private:
  void listen(Subscription& inbox) {
    const bool evaluating = std::ranges::any_of(
        pending_, [](const PendingRequest& pending) { return pending.evaluation.valid(); });
    for (int taken = 0; taken < kPacketsPerRound; ++taken) {
      std::optional<Packet> packet = inbox.next(taken > 0 ? 0ms : evaluating ? 1ms : 50ms);
      if (!packet) return;
      try {
        take(std::move(*packet));
      } catch (const Error& error) {
        engine_.log(LogLevel::warning, std::string("skipped a request: ") + error.what());
      }
    }
  }

  void take(Packet packet) {
    const Names& names = connection_.names();
    if (packet.subject() == names.alive()) return peers_.note_heartbeat(packet.bytes(), Clock::now());
    if (!packet.subject().starts_with(names.ask())) return handler_.log().expect_more();
    // Without this check, a client could make the proxy write to any subject that the proxy may write to.
    std::string client(packet.subject().substr(names.ask().size()));
    if (!is_name(client) || !packet.reply_to().starts_with(names.inbox(client) + ".")) {
      throw Error(Cause::denied, "its reply would not go to the client's own inbox");
    }
    const Request request = decode_or_refuse(packet);
    if (!peers_.is_ours(request.registration.id())) return;
    pending_.push_back({std::move(packet), request, std::move(client), Clock::now() + kLongestHold});
  }

  // A malformed request has no registration to assign it by, so every proxy refuses it.
  Request decode_or_refuse(const Packet& packet) const {
    try {
      return Request::decode(packet.bytes());
    } catch (const Error& error) {
      connection_.send(std::string(packet.reply_to()),
                       Reply{Status::refused, bytes_of(error.what())}.encode());
      throw;
    }
  }

  /// Returns whether the request is finished. During an outage it gets no reply, so that a search can give
  /// up.
  bool reply(PendingRequest& pending) {
    // The subscriber has given up by now, and a backlog of reads that time out would never clear.
    if (Clock::now() > pending.deadline + 4 * kLongestHold) return true;
    std::optional<Bytes> reply;
    try {
      reply = handler_.answer(pending);
    } catch (const Error& error) {
      if (!is_outage(error)) throw;
      engine_.log(LogLevel::detail, error.what());
      pending.evaluation = {};
      return false;
    }
    if (!reply && Clock::now() < pending.deadline) return false;
    connection_.send(std::string(pending.packet.reply_to()), reply ? *reply : Reply{Status::again}.encode());
    return true;
  }

  void tick() {
    const auto now = Clock::now();
    if (now < next_tick_) return;
    next_tick_ = now + kTick;
    connection_.send(connection_.names().alive(), peers_.heartbeat());
    peers_.drop_silent(now);
    handler_.expire_registrations();
    // A notice of a new batch can be lost, or come before the replica that we ask has the batch.
    handler_.log().recheck_end();
    if (const std::uint64_t count = connection_.reconnections(); count != reconnections_) {
      reconnections_ = count;
      handler_.log().forget();
    }
  }

  const api::Engine& engine_;
  ChannelChanges changes_;
  Connection connection_;
  Streams streams_{connection_};
  RequestHandler handler_;
  Peers peers_;
  std::list<PendingRequest> pending_;
  Clock::time_point next_tick_;
  std::uint64_t reconnections_ = 0;
};

}  // namespace

ProxySettings::ProxySettings(const ProxyOptions& options)
    : Handle(std::make_shared<ProxyFields>(ProxyFields{options})) {}

ProxySettings& ProxySettings::max_bytes(std::uint64_t bytes) {
  if (bytes != 0 && bytes < kLeastChannelBytes) throw Error(Cause::request, "a channel needs at least 10 MB");
  return api::set_field(*this, &ProxyFields::max_bytes, bytes);
}

void run_proxy(Context& context, const Broker& broker, const ProxySettings& settings,
               const Control& control) {
  Proxy(context.engine(), broker, settings.state()).run(control);
}

void run_proxy(Context& context, const Broker& broker, const ProxyOptions& options, const Control& control) {
  run_proxy(context, broker, ProxySettings(options), control);
}

}  // namespace latcrypt::pubsub
