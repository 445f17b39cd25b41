// The proxy's loop: it listens, and replies.

#include <list>

#include "pubsub/broker/patience.hpp"
#include "pubsub/proxy/desk.hpp"
#include "pubsub/proxy/peers.hpp"

namespace latcrypt::pubsub {
namespace {

using namespace std::chrono_literals;

constexpr auto kTick = 200ms;
constexpr auto kLongestHold = 500ms;
/// So many packets are taken in before the questions are looked at again.
constexpr int kPacketsPerRound = 1000;

class Proxy {
 public:
  Proxy(api::Engine& engine, const Broker& broker, const ProxyOptions& options)
      : engine_(engine),
        options_(options),
        connection_(broker),
        desk_(engine, streams_, options.cache_bytes) {}

  void run(const Control& control) {
    Patience{engine_, 30s, control.stop}.persist([&] { streams_.prepare(options_); });
    Subscription inbox(connection_, connection_.names().to_proxies());
    if (control.ready) control.ready();
    while (!control.stop || !control.stop()) {
      listen(inbox);
      tick();
      questions_.remove_if([&](Question& question) { return reply(question); });
    }
  }

 private:
  void listen(Subscription& inbox) {
    const bool evaluating =
        std::ranges::any_of(questions_, [](const Question& q) { return q.evaluation.valid(); });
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
    if (packet.subject() == names.alive()) return peers_.hear(packet.bytes(), Clock::now());
    if (!packet.subject().starts_with(names.ask())) return desk_.log().expect_more();
    // Otherwise a client could have us write, with our permissions, to any subject.
    std::string client(packet.subject().substr(names.ask().size()));
    if (client.find_first_of(".*>") != std::string::npos ||
        !packet.reply_to().starts_with(names.inbox(client) + ".")) {
      throw Error(Cause::denied, "its reply would not go to the client's own inbox");
    }
    const Request request = decode_or_refuse(packet);
    if (!peers_.is_ours(request.registration.id())) return;
    questions_.push_back({std::move(packet), request, std::move(client), Clock::now() + kLongestHold});
  }

  // Nobody can tell whose it is, so every proxy refuses it.
  Request decode_or_refuse(const Packet& packet) const {
    try {
      return Request::decode(packet.bytes());
    } catch (const Error& error) {
      connection_.send(std::string(packet.reply_to()),
                       Reply{Status::refused, bytes_of(error.what())}.encode());
      throw;
    }
  }

  /// Whether the question is dealt with. Through an outage it gets no reply, so that a search can give up.
  bool reply(Question& question) {
    // The subscriber has given up on it, and a backlog of reads that time out would never clear.
    if (Clock::now() > question.deadline + 4 * kLongestHold) return true;
    std::optional<Bytes> reply;
    try {
      reply = desk_.answer(question);
    } catch (const Error& error) {
      if (!is_outage(error)) throw;
      engine_.log(LogLevel::detail, error.what());
      question.evaluation = {};
      return false;
    }
    if (!reply && Clock::now() < question.deadline) return false;
    connection_.send(std::string(question.packet.reply_to()), reply ? *reply : Reply{Status::again}.encode());
    return true;
  }

  void tick() {
    const auto now = Clock::now();
    if (now < next_tick_) return;
    next_tick_ = now + kTick;
    connection_.send(connection_.names().alive(), peers_.heartbeat());
    peers_.drop_silent(now);
    desk_.expire_registrations();
    // A notice of a new batch can be lost, or come before the replica that we ask has the batch.
    desk_.log().doubt_end();
    if (const std::uint64_t count = connection_.reconnections(); count != reconnections_) {
      reconnections_ = count;
      desk_.log().forget();
    }
  }

  const api::Engine& engine_;
  const ProxyOptions& options_;
  Connection connection_;
  Streams streams_{connection_};
  Desk desk_;
  Peers peers_;
  std::list<Question> questions_;
  Clock::time_point next_tick_;
  std::uint64_t reconnections_ = 0;
};

}  // namespace

void run_proxy(Context& context, const Broker& broker, const ProxyOptions& options, const Control& control) {
  Proxy(context.engine(), broker, options).run(control);
}

}  // namespace latcrypt::pubsub
