#include "pubsub/broker/connection.hpp"

#include <algorithm>
#include <cerrno>
#include <future>
#include <thread>
#include <vector>

#include "base/text.hpp"
#include "latcrypt/file.hpp"
#include "latcrypt/printable.hpp"
#include "pubsub/broker/tls.hpp"
#include "pubsub/broker/urls.hpp"

namespace latcrypt::pubsub {
namespace {

constexpr std::int64_t kLeastPayload = std::int64_t{1} << 20U;
constexpr int kBacklogPackets = 65536;
constexpr int kBacklogBytes = 32 << 20;

void accept_setting(natsStatus status) {
  if (status != NATS_OK) refuse("the broker's settings are wrong: " + reason_of(status));
}

// libnats does not say which file it could not read, or why.
const char* readable(const std::string& path) {
  const FileSource opened(path);
  return path.c_str();
}

// libnats puts a login between JSON's quotes as it is.
std::string json_escaped(std::string_view text) {
  std::string escaped;
  for (const std::uint8_t byte : bytes_of(text)) {
    const bool is_plain = byte >= ' ' && byte != '"' && byte != '\\';
    escaped += is_plain ? std::string(1, static_cast<char>(byte)) : "\\u00" + to_hex({&byte, 1});
  }
  return escaped;
}

void set_login(natsOptions* options, const Login& login) {
  if (login.user.empty()) return;
  const std::string user = json_escaped(login.user);
  accept_setting(login.password.empty() ? LIBNATS(natsOptions_SetToken)(options, user.c_str())
                                        : LIBNATS(natsOptions_SetUserInfo)(
                                              options, user.c_str(), json_escaped(login.password).c_str()));
}

void set_trust(natsOptions* options, const Broker& broker) {
  if (broker.tls_cert.empty() != broker.tls_key.empty()) refuse("a TLS certificate and its key go together");

  const TlsContextHook hook;
  if (!broker.tls_ca.empty() || !broker.tls_cert.empty() ||
      ascii_lower(broker.url).find("tls://") != std::string::npos) {
    accept_setting(LIBNATS(natsOptions_SetSecure)(options, true));
  }
  if (!broker.tls_ca.empty()) {
    hook.drop_system_authorities();
    accept_setting(LIBNATS(natsOptions_LoadCATrustedCertificates)(options, readable(broker.tls_ca)));
  }
  if (!broker.tls_cert.empty()) {
    accept_setting(LIBNATS(natsOptions_LoadCertificatesChain)(options, readable(broker.tls_cert),
                                                              readable(broker.tls_key)));
  }
  if (!broker.credentials.empty())
    accept_setting(
        LIBNATS(natsOptions_SetUserCredentialsFromFiles)(options, readable(broker.credentials), nullptr));
}

void set_recovery(natsOptions* options) {
  accept_setting(
      LIBNATS(natsOptions_SetTimeout)(options, std::chrono::milliseconds(kConnectTimeout).count()));
  accept_setting(LIBNATS(natsOptions_SetMaxReconnect)(options, -1));
  accept_setting(LIBNATS(natsOptions_SetReconnectWait)(options, 250));
  accept_setting(LIBNATS(natsOptions_SetPingInterval)(options, 3000));
  accept_setting(LIBNATS(natsOptions_SetWriteDeadline)(options, 30000));
  accept_setting(LIBNATS(natsOptions_SetFailRequestsOnDisconnect)(options, true));
  // The default handler prints to standard error. check() reports what matters.
  accept_setting(LIBNATS(natsOptions_SetErrorHandler)(
      options, [](natsConnection*, natsSubscription*, natsStatus, void*) {}, nullptr));
}

struct ConnectResult {
  natsStatus status;
  std::string reason;
  Owned<natsConnection> connection{nullptr, LIBNATS(natsConnection_Destroy)};
};

// libnats overlooks its own deadline if a broker falls silent after its greeting. So it connects on a thread
// that can be left behind, and that ends when the broker hangs up.
ConnectResult connect_within(std::chrono::seconds limit, Owned<natsOptions> options) {
  std::packaged_task<ConnectResult()> task([options = std::move(options)] {
    // A broker may demand TLS that was not asked for, and libnats then makes its context here.
    const TlsContextHook hook;
    natsConnection* connection = nullptr;
    const natsStatus status = LIBNATS(natsConnection_Connect)(&connection, options.get());
    return ConnectResult{status, reason_of(status), {connection, LIBNATS(natsConnection_Destroy)}};
  });
  std::future<ConnectResult> result = task.get_future();
  std::thread thread(std::move(task));
  if (result.wait_for(limit) == std::future_status::ready) {
    thread.join();
    return result.get();
  }
  thread.detach();
  return {NATS_TIMEOUT, LIBNATS(natsStatus_GetText)(NATS_TIMEOUT)};
}

}  // namespace

std::string reason_of(natsStatus status) {
  natsStatus last = NATS_OK;
  const char* text = LIBNATS(nats_GetLastError)(&last);
  std::string_view reason = text != nullptr && last == status ? text : LIBNATS(natsStatus_GetText)(status);
  // The text starts with a position in libnats's source.
  if (const std::size_t end = reason.find("): "); reason.starts_with('(') && end != std::string_view::npos)
    reason.remove_prefix(end + 3);
  return printable(reason);
}

Error outage(const std::string& message) { return {Cause::unavailable, message, EAGAIN}; }
bool is_outage(const Error& error) {
  return error.cause() == Cause::unavailable && error.system_code() == EAGAIN;
}

std::string_view Packet::reply_to() const {
  const char* subject = LIBNATS(natsMsg_GetReply)(message_.get());
  return subject == nullptr ? "" : subject;
}

ByteView Packet::bytes() const {
  return bytes_of({LIBNATS(natsMsg_GetData)(message_.get()),
                   static_cast<std::size_t>(LIBNATS(natsMsg_GetDataLength)(message_.get()))});
}

Connection::Connection(const Broker& broker, Writes writes) : names_(broker) {
  const Urls urls(broker.url);
  title_ = "the broker at " + urls.hosts;
  std::vector<const char*> servers(urls.servers.size());
  std::ranges::transform(urls.servers, servers.begin(), &std::string::c_str);

  natsOptions* created = nullptr;
  accept_setting(LIBNATS(natsOptions_Create)(&created));
  Owned<natsOptions> options(created, LIBNATS(natsOptions_Destroy));
  accept_setting(LIBNATS(natsOptions_SetServers)(created, servers.data(), static_cast<int>(servers.size())));
  accept_setting(LIBNATS(natsOptions_SetCustomInboxPrefix)(created, names_.inbox(names_.client()).c_str()));
  accept_setting(LIBNATS(natsOptions_SetSendAsap)(created, writes == Writes::at_once));
  set_login(created, urls.login);
  set_trust(created, broker);
  set_recovery(created);

  auto [status, reason, connection] =
      connect_within(kConnectTimeout * (std::ssize(servers) + 1), std::move(options));
  connection_ = std::move(connection);
  // libnats's own words would quote the URL, with its password.
  if (status == NATS_INVALID_ARG || status == NATS_ADDRESS_MISSING)
    refuse(title_ + " has no URL such as nats://127.0.0.1:4222");
  if (status != NATS_OK) throw Error(Cause::unavailable, "cannot reach " + title_ + ": " + reason);
  if (LIBNATS(natsConnection_GetMaxPayload)(handle()) < kLeastPayload)
    throw Error(Cause::unavailable, title_ + " takes too small messages; set its max_payload to 1MB or more");
}

std::uint64_t Connection::reconnections() const {
  natsStatistics* created = nullptr;
  check(LIBNATS(natsStatistics_Create)(&created));
  const Owned<natsStatistics> statistics(created, LIBNATS(natsStatistics_Destroy));
  check(LIBNATS(natsConnection_GetStats)(handle(), created));
  std::uint64_t count = 0;
  check(LIBNATS(natsStatistics_GetCounts)(created, nullptr, nullptr, nullptr, nullptr, &count));
  return count;
}

void Connection::send(const std::string& subject, ByteView bytes) const {
  if (LIBNATS(natsConnection_Status)(handle()) != NATS_CONN_STATUS_CONNECTED) return;
  LIBNATS(natsConnection_Publish)(handle(), subject.c_str(), bytes.data(), static_cast<int>(bytes.size()));
}

Packet Connection::ask(ByteView bytes, std::chrono::milliseconds timeout) const {
  require_connected();
  natsMsg* reply = nullptr;
  const natsStatus status =
      LIBNATS(natsConnection_Request)(&reply, handle(), (names_.ask() + names_.client()).c_str(),
                                      bytes.data(), static_cast<int>(bytes.size()), timeout.count());
  if (status == NATS_NO_RESPONDERS || status == NATS_TIMEOUT) {
    check_permissions();
    throw outage("no proxy answers for the channel '" + names_.channel() + "' on " + title_);
  }
  check(status);
  return Packet(reply);
}

void Connection::require_connected() const {
  const natsConnStatus status = LIBNATS(natsConnection_Status)(handle());
  if (status == NATS_CONN_STATUS_CLOSED) throw Error(Cause::unavailable, title_ + " has shut us out");
  if (status != NATS_CONN_STATUS_CONNECTED) throw outage("the connection to " + title_ + " is lost");
}

void Connection::check(natsStatus status) const {
  if (status == NATS_OK) return;
  const std::string reason = reason_of(status);
  check_permissions();
  throw outage(title_ + " does not answer: " + reason);
}

// The broker reports a refusal apart from the request, which only times out.
void Connection::check_permissions() const {
  const char* text = nullptr;
  if (LIBNATS(natsConnection_GetLastError)(handle(), &text) == NATS_NOT_PERMITTED)
    throw Error(Cause::unavailable, title_ + " refuses: " + printable(text));
}

Subscription::Subscription(const Connection& connection, const std::string& subject)
    : connection_(connection) {
  natsSubscription* subscription = nullptr;
  connection.check(
      LIBNATS(natsConnection_SubscribeSync)(&subscription, connection.handle(), subject.c_str()));
  subscription_.reset(subscription);
  connection.check(LIBNATS(natsSubscription_SetPendingLimits)(subscription, kBacklogPackets, kBacklogBytes));
  connection.check(LIBNATS(natsConnection_Flush)(connection.handle()));
}

std::optional<Packet> Subscription::next(std::chrono::milliseconds timeout) {
  natsMsg* message = nullptr;
  if (LIBNATS(natsSubscription_NextMsg)(&message, subscription_.get(), timeout.count()) == NATS_OK)
    return Packet(message);
  if (!LIBNATS(natsSubscription_IsValid)(subscription_.get())) connection_.require_connected();
  return std::nullopt;
}

}  // namespace latcrypt::pubsub
