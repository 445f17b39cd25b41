#include "pubsub/subscriber/proxy_client.hpp"

#include "keypolicy/parts.hpp"
#include "latcrypt/printable.hpp"

namespace latcrypt::pubsub {
namespace {

using namespace std::chrono_literals;

/// The other proxies notice a dead one in a little less than this time.
constexpr std::chrono::milliseconds kFirstTimeout = 2500ms;
/// Each further try waits longer, for a link that is slow and not dead.
constexpr std::chrono::milliseconds kLongestTimeout = 10s;

}  // namespace

ProxyClient::ProxyClient(const Broker& broker, const SecretKey& key, RetryPolicy retry)
    : connection_(broker),
      retry_(std::move(retry)),
      registration_(keypolicy::user_part(key).registration()),
      authority_(*key.state().label.authority) {}

Registration ProxyClient::registration() const {
  const auto& [scheme, params, public_seed, policy] = registration_;
  const bool is_first = scheme == keypolicy::constructions().front()->name();
  return {bytes_of(params), public_seed.bytes, policy, is_first ? ByteView() : bytes_of(scheme)};
}

Response ProxyClient::ask(Request request) const {
  request.authority = authority_;
  request.registration = registration();
  const Bytes bytes = request.encode();
  for (;;) {
    if (retry_.stop && retry_.stop()) throw outage("stopped");
    const auto start = std::chrono::steady_clock::now();
    Packet packet = retry_.run([&] {
      const auto waited =
          std::chrono::floor<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
      return connection_.ask(bytes, std::clamp(waited / 2, kFirstTimeout, kLongestTimeout));
    });
    const Reply reply = Reply::decode(packet.bytes());
    if (reply.status == Status::done || reply.status == Status::other_authority)
      return {std::move(packet), reply.body, reply.status};
    const std::string reason = printable(text_of(reply.body));
    if (reply.status == Status::damaged) throw Error(Cause::damaged, reason);
    if (reply.status == Status::refused) throw Error(Cause::unavailable, "the proxy refuses: " + reason);
  }
}

void ProxyClient::save_cursor(const Digest& durable, std::uint64_t seq) const {
  const Bytes cursor = Cursor{registration_id(), seq}.encode();
  const auto save = [&] { streams_.append(names().cursor(names().client(), durable), cursor, ""); };
  try {
    try {
      retry_.run(save);
    } catch (const Error& error) {
      if (!is_outage(error)) throw;
      RetryPolicy{retry_.engine, 5s}.run(save);
    }
  } catch (const Error& error) {
    throw DetailedError(Cause::unavailable, std::string("the position was not saved: ") + error.what(),
                        error.reason());
  }
}

}  // namespace latcrypt::pubsub
