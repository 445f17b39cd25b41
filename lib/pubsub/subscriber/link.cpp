#include "pubsub/subscriber/link.hpp"

#include "latcrypt/printable.hpp"

namespace latcrypt::pubsub {
namespace {

using namespace std::chrono_literals;

/// Just over the time in which the other proxies notice a dead one.
constexpr std::chrono::milliseconds kFirstTimeout = 2500ms;
/// Each further try waits longer, for a link that is slow and not dead.
constexpr std::chrono::milliseconds kLongestTimeout = 10s;

}  // namespace

Link::Link(const Broker& broker, const api::kpabe::User& user, Patience patience)
    : connection_(broker),
      patience_(std::move(patience)),
      authority_(user.key()->authority()),
      params_(user.label.params.canonical()),
      public_seed_(user.key()->public_seed()),
      diagram_(user.diagram().encode()) {}

Answer Link::ask(Request request) const {
  request.authority = authority_;
  request.registration = registration();
  const Bytes bytes = request.encode();
  for (;;) {
    if (patience_.stop && patience_.stop()) throw outage("stopped");
    const auto start = std::chrono::steady_clock::now();
    Packet packet = patience_.persist([&] {
      const auto waited =
          std::chrono::floor<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
      return connection_.ask(bytes, std::clamp(waited / 2, kFirstTimeout, kLongestTimeout));
    });
    const Reply reply = Reply::decode(packet.bytes());
    if (reply.status == Status::done) return {std::move(packet), reply.body};
    const std::string reason = printable(text_of(reply.body));
    if (reply.status == Status::damaged) throw Error(Cause::damaged, reason);
    if (reply.status == Status::refused) throw Error(Cause::unavailable, "the proxy refuses: " + reason);
  }
}

void Link::save_cursor(const Digest& durable, std::uint64_t seq) const {
  const Bytes cursor = Cursor{registration_id(), seq}.encode();
  const auto save = [&] { streams_.append(names().cursor(names().client(), durable), cursor, ""); };
  try {
    patience_.persist(save);
  } catch (const Error& error) {
    if (!is_outage(error)) throw;
    try {
      Patience{patience_.engine, 5s}.persist(save);
    } catch (const Error& last) {
      throw Error(Cause::unavailable, std::string("the position was not saved: ") + last.what());
    }
  }
}

}  // namespace latcrypt::pubsub
