#include "pubsub/broker/streams.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <thread>

#include "latcrypt/printable.hpp"
#include "latcrypt/reason.hpp"
#include "pubsub/broker/stream_config.hpp"
#include "pubsub/wire/batch.hpp"

namespace latcrypt::pubsub {
namespace {

using namespace std::chrono_literals;

/// A read that went to a dead replica holds up a proxy for this long.
constexpr std::chrono::milliseconds kReadTimeout = 1500ms;
constexpr std::chrono::milliseconds kWriteTimeout = 5s;
/// The log comes last, so that whoever finds it finds the others.
constexpr std::array kCreationOrder{Store::cursors, Store::pieces, Store::log};

/// These errors of JetStream say that a limit on storage is reached, or is missing.
constexpr std::array kStorageErrors{JSAccountResourcesExceededErr, JSInsufficientResourcesErr,
                                    JSStorageResourcesExceededErr, JSStreamStoreFailedErr,
                                    JSStreamMaxBytesRequiredErr,   JSStreamMaxStreamBytesExceededErr};
/// These say that the account or the stream forbids the request. Any other error may pass with an election.
constexpr std::array kRefusals{JSBadRequestErr,   JSInvalidJSONErr,         JSMaximumStreamsLimitErr,
                               JSNoLimitsErr,     JSStreamInvalidConfig,    JSStreamMessageExceedsMaximumErr,
                               JSStreamSealedErr, JSStreamSubjectOverlapErr};

int error_code(const nlohmann::json& reply) { return reply.value("/error/err_code"_json_pointer, 0); }

Extent extent_of(const nlohmann::json& info) {
  const std::uint64_t end = info.value("/state/last_seq"_json_pointer, std::uint64_t{0}) + 1;
  const bool is_empty = info.value("/state/messages"_json_pointer, std::uint64_t{0}) == 0;
  return {is_empty ? end : info.value("/state/first_seq"_json_pointer, end), end};
}

// The broker adds these after the publisher's own headers, and libnats takes the first value of each.
bool has_plain_headers(natsMsg* message) {
  return std::ranges::all_of(std::array{JSStream, JSSequence, JSTimeStamp, JSSubject}, [&](const char* name) {
    const char** values = nullptr;
    int count = 0;
    const natsStatus status = LIBNATS(natsMsgHeader_Values)(message, name, &values, &count);
    std::free(static_cast<void*>(values));
    return status == NATS_OK && count == 1;
  });
}

}  // namespace

Streams::Streams(const Connection& connection) : connection_(connection) {
  jsOptions options;
  LIBNATS(jsOptions_Init)(&options);
  options.Wait = kWriteTimeout.count();
  jsCtx* context = nullptr;
  connection.check(LIBNATS(natsConnection_JetStream)(&context, connection.handle(), &options));
  context_.reset(context);
}

void Streams::prepare(const ChannelChanges& changes) const {
  const Json log = info(Store::log);
  for (const Store store : kCreationOrder) check_fits(store, info(store), changes);
  for (const Store store : kCreationOrder) {
    const Json stream = info(store);
    const Json before =
        stream.is_null() ? new_config(names(), store) : stream.value("config", Json::object());
    const Json after = changed_config(store, before, log, changes);
    if (stream.is_null() || after != before) configure(stream.is_null() ? "CREATE" : "UPDATE", store, after);
  }
}

Extent Streams::open_log() const {
  if (const Json log = info(Store::log); !log.is_null()) return extent_of(log);
  // Changing a stream is left to the proxy, which may be creating these at this moment.
  for (const Store store : kCreationOrder) {
    if (info(store).is_null())
      configure("CREATE", store, changed_config(store, new_config(names(), store), {}, {}));
  }
  return log_extent();
}

Extent Streams::log_extent() const {
  const Json log = info(Store::log);
  if (log.is_null()) throw outage(connection_.title() + " has lost the channel's log");
  return extent_of(log);
}

// JetStream's JSON is used directly, because libnats's structs drop every field that is newer than they are.
Streams::Json Streams::call(const std::string& operation, Store store, const std::string& request,
                            std::chrono::milliseconds timeout) const {
  connection_.require_connected();
  const std::string subject = "$JS.API.STREAM." + operation + "." + names().stream(store);
  natsMsg* message = nullptr;
  const natsStatus status = LIBNATS(natsConnection_RequestString)(
      &message, connection_.handle(), subject.c_str(), request.c_str(), timeout.count());
  if (status == NATS_NO_RESPONDERS)
    return {{"error", {{"err_code", JSNotEnabledErr}, {"description", LIBNATS(natsStatus_GetText)(status)}}}};
  connection_.check(status);
  const Packet packet(message);
  Json reply = Json::parse(text_of(packet.bytes()), nullptr, /*allow_exceptions=*/false);
  if (!reply.is_object()) throw outage(connection_.title() + " has sent a reply that is not JSON");
  return reply;
}

// Returns null if the stream does not exist.
Streams::Json Streams::info(Store store) const {
  Json reply = call("INFO", store, "", kWriteTimeout);
  const int code = error_code(reply);
  if (code == JSStreamNotFoundErr) return {};
  // A broker that is restarting looks the same, so this is believed only on the first connection.
  if ((code == JSNotEnabledErr || code == JSNotEnabledForAccountErr) && connection_.reconnections() == 0)
    throw DetailedError(Cause::unavailable, connection_.title() + " runs without JetStream",
                        Reason::no_jetstream);
  check(reply);
  // During an election any replica may answer, with what it happens to have.
  if (reply.contains("cluster") && reply.value("/config/num_replicas"_json_pointer, 1) > 1 &&
      reply.value("/cluster/leader"_json_pointer, "").empty()) {
    throw outage(connection_.title() + " has no leader for the channel");
  }
  return reply;
}

void Streams::configure(const std::string& operation, Store store, const Json& config) const {
  check(call(operation, store, config.dump(), kWriteTimeout));
}

std::uint64_t Streams::append(const std::string& subject, ByteView bytes, const std::string& id) const {
  jsPubOptions options;
  LIBNATS(jsPubOptions_Init)(&options);
  if (!id.empty()) options.MsgId = id.c_str();
  for (bool is_first_try = true;; is_first_try = false) {
    connection_.require_connected();
    jsPubAck* ack = nullptr;
    jsErrCode code{};
    const natsStatus status = LIBNATS(js_Publish)(&ack, context_.get(), subject.c_str(), bytes.data(),
                                                  static_cast<int>(bytes.size()), &options, &code);
    if (status == NATS_OK) return Owned<jsPubAck>(ack, LIBNATS(jsPubAck_Destroy))->Sequence;
    // A broker that is shutting down gives the same error as a full stream, but does not give it for long.
    if (code != JSStreamStoreFailedErr || !is_first_try) {
      throw_if_refused(code, reason_of(status));
      connection_.check(status);
    }
    std::this_thread::sleep_for(1s);
  }
}

std::optional<Packet> Streams::next_batch(std::uint64_t place, const std::string& subjects,
                                          Absence absence) const {
  if (place > kMaxPlace) return std::nullopt;
  Direct direct = read_direct(
      Store::log, {.Sequence = place, .NextBySubject = subjects.c_str(), .LastBySubject = nullptr});
  if (direct.packet || (direct.says_absent && absence == Absence::from_replica))
    return std::move(direct.packet);
  const std::optional<std::uint64_t> next = next_place(place, subjects);
  return next ? read_from_leader(Store::log, *next) : std::nullopt;
}

std::optional<Packet> Streams::read(Store store, std::uint64_t place) const {
  if (place == 0 || place > kMaxPlace) return std::nullopt;
  Direct direct = read_direct(store, {.Sequence = place, .NextBySubject = nullptr, .LastBySubject = nullptr});
  return direct.packet ? std::move(direct.packet) : read_from_leader(store, place);
}

std::optional<Packet> Streams::read_cursor(const std::string& subject) const {
  connection_.require_connected();
  natsMsg* message = nullptr;
  jsErrCode code{};
  const natsStatus status = LIBNATS(js_GetLastMsg)(
      &message, context_.get(), names().stream(Store::cursors).c_str(), subject.c_str(), nullptr, &code);
  return found(status, message);
}

Streams::Direct Streams::read_direct(Store store, jsDirectGetMsgOptions wanted) const {
  connection_.require_connected();
  jsOptions options;
  LIBNATS(jsOptions_Init)(&options);
  options.Wait = kReadTimeout.count();
  natsMsg* message = nullptr;
  const natsStatus status =
      LIBNATS(js_DirectGetMsg)(&message, context_.get(), names().stream(store).c_str(), &options, &wanted);
  // Any other failure may be the work of a stored message's headers.
  if (status == NATS_TIMEOUT) connection_.check(status);
  if (status != NATS_OK) return {.says_absent = status == NATS_NOT_FOUND};
  Packet packet(message);
  if (!has_plain_headers(message)) return {};
  return {std::move(packet)};
}

// The leader's answer is base64 in JSON: slower, but no header can change it.
std::optional<Packet> Streams::read_from_leader(Store store, std::uint64_t place) const {
  natsMsg* message = nullptr;
  jsErrCode code{};
  const natsStatus status =
      LIBNATS(js_GetMsg)(&message, context_.get(), names().stream(store).c_str(), place, nullptr, &code);
  return found(status, message);
}

// libnats has no call that asks the leader for the next message on a subject.
std::optional<std::uint64_t> Streams::next_place(std::uint64_t place, const std::string& subjects) const {
  const Json reply =
      call("MSG.GET", Store::log, Json{{"seq", place}, {"next_by_subj", subjects}}.dump(), kReadTimeout);
  if (error_code(reply) == JSNoMessageFoundErr) return std::nullopt;
  if (!reply.contains("message")) throw outage(connection_.title() + " cannot read the channel's log");
  return reply.value("/message/seq"_json_pointer, place);
}

std::optional<Packet> Streams::found(natsStatus status, natsMsg* message) const {
  if (status == NATS_NOT_FOUND) return std::nullopt;
  connection_.check(status);
  return Packet(message);
}

void Streams::check(const Json& reply) const {
  if (!reply.contains("error")) return;
  const std::string description = printable(reply.value("/error/description"_json_pointer, ""));
  throw_if_refused(error_code(reply), description);
  throw outage(connection_.title() + " cannot serve the channel: " + description);
}

void Streams::throw_if_refused(int code, const std::string& description) const {
  const auto is_among = [&](const auto& codes) { return std::ranges::count(codes, code) != 0; };
  if (code == JSStreamReplicasNotSupportedErr)
    throw Error(Cause::request, connection_.title() + " is no cluster, so it keeps one replica only");
  std::string message = connection_.title() + " refuses: " + description;
  if (is_among(kStorageErrors)) throw DetailedError(Cause::unavailable, message, Reason::storage_limit);
  if (code == JSMaximumStreamsLimitErr) message += "; a channel takes three streams";
  if (is_among(kRefusals)) throw Error(Cause::unavailable, message);
}

}  // namespace latcrypt::pubsub
