#include "pubsub/broker/streams.hpp"

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

namespace latcrypt::pubsub {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

constexpr std::chrono::days kDefaultRetention{30};
constexpr nanoseconds kPieceGrace = kPieceLead + 10min;
constexpr nanoseconds kDuplicateWindow = 2min;
/// A read that a dead replica swallows holds up a proxy for so long.
constexpr std::int64_t kReadMilliseconds = 1500;
constexpr std::int64_t kWriteMilliseconds = 5000;

Extent extent_of(const jsStreamState& state) {
  return {state.Msgs == 0 ? state.LastSeq + 1 : state.FirstSeq, state.LastSeq + 1};
}

// The broker adds these after the publisher's own headers, and libnats takes the first value of each.
bool has_plain_headers(natsMsg* message) {
  return std::ranges::all_of(std::array{JSStream, JSSequence, JSTimeStamp, JSSubject}, [&](const char* name) {
    const char** values = nullptr;
    int count = 0;
    const natsStatus status = natsMsgHeader_Values(message, name, &values, &count);
    std::free(static_cast<void*>(values));
    return status == NATS_OK && count == 1;
  });
}

}  // namespace

struct Streams::Settings {
  std::int64_t replicas = 1;
  nanoseconds retain = kDefaultRetention;

  void apply(Store store, jsStreamConfig& config) const {
    const bool expires = store != Store::cursors && retain != 0s;
    const nanoseconds age = store == Store::pieces ? retain + kPieceGrace : retain;
    config.Replicas = replicas;
    config.MaxAge = expires ? age.count() : 0;
    config.Duplicates = (expires ? std::min(age, kDuplicateWindow) : kDuplicateWindow).count();
  }
};

Streams::Streams(const Connection& connection) : connection_(connection) {
  jsOptions options;
  jsOptions_Init(&options);
  options.Wait = kWriteMilliseconds;
  jsCtx* context = nullptr;
  connection.check(natsConnection_JetStream(&context, connection.handle(), &options));
  context_.reset(context);
}

// The log comes last, so that whoever finds it finds the others.
void Streams::prepare(const ProxyOptions& options) const {
  Settings settings;
  if (const auto log = info(Store::log)) settings = {log->Config->Replicas, nanoseconds(log->Config->MaxAge)};
  if (options.replicas) settings.replicas = *options.replicas;
  if (options.retain) settings.retain = *options.retain;
  for (const Store store : {Store::cursors, Store::pieces, Store::log}) {
    if (const auto existing = info(store)) {
      update(store, *existing->Config, settings);
    } else {
      create(store, settings);
    }
  }
}

Extent Streams::open_log() const {
  if (const auto log = info(Store::log)) return extent_of(log->State);
  // Changing a stream is left to the proxy, which may be creating these at this moment.
  Settings settings;
  for (const Store store : {Store::cursors, Store::pieces, Store::log}) {
    if (!info(store)) create(store, settings);
  }
  return log_extent();
}

Extent Streams::log_extent() const {
  const auto log = info(Store::log);
  if (!log) throw outage(connection_.title() + " has lost the channel's log");
  return extent_of(log->State);
}

Owned<jsStreamInfo> Streams::info(Store store) const {
  connection_.require_link();
  jsStreamInfo* info = nullptr;
  jsErrCode code{};
  const natsStatus status =
      js_GetStreamInfo(&info, context_.get(), names().stream(store).c_str(), nullptr, &code);
  // A broker that is restarting looks the same, so this is believed only on the first connection.
  const bool is_off =
      status == NATS_NO_RESPONDERS || code == JSNotEnabledErr || code == JSNotEnabledForAccountErr;
  if (is_off && connection_.reconnections() == 0) {
    throw Error(Cause::unavailable, connection_.title() +
                                        " runs without JetStream; start it with -js, or run 'latcrypt proxy "
                                        "--store DIR' on another port");
  }
  if (status != NATS_NOT_FOUND) check(status, code);
  Owned<jsStreamInfo> owned(info, jsStreamInfo_Destroy);
  // During an election any replica may answer, with what it happens to have.
  if (info != nullptr && info->Cluster != nullptr && info->Config->Replicas > 1 &&
      (info->Cluster->Leader == nullptr || *info->Cluster->Leader == '\0')) {
    throw outage(connection_.title() + " has no leader for the channel");
  }
  return owned;
}

void Streams::create(Store store, const Settings& settings) const {
  const std::string name = names().stream(store);
  const std::string subjects = names().subjects(store);
  const std::string notices = names().stored() + "$1";
  const char* subject_list = subjects.c_str();
  jsRePublish republish{.Source = subject_list, .Destination = notices.c_str(), .HeadersOnly = true};

  jsStreamConfig config;
  jsStreamConfig_Init(&config);
  config.Name = name.c_str();
  config.Subjects = &subject_list;
  config.SubjectsLen = 1;
  config.AllowDirect = store != Store::cursors;
  // A client can aim an acknowledgement at any subject, and its "seq" reads as a request to purge or delete.
  config.DenyDelete = true;
  config.DenyPurge = true;
  if (store == Store::log) config.RePublish = &republish;
  if (store == Store::cursors) config.MaxMsgsPerSubject = 1;
  settings.apply(store, config);
  jsErrCode code{};
  const natsStatus status = js_AddStream(nullptr, context_.get(), &config, nullptr, &code);
  check(status, code);
}

void Streams::update(Store store, jsStreamConfig config, const Settings& settings) const {
  const Settings before{config.Replicas, nanoseconds(config.MaxAge)};
  settings.apply(store, config);
  if (config.Replicas == before.replicas && config.MaxAge == before.retain.count()) return;
  jsErrCode code{};
  const natsStatus status = js_UpdateStream(nullptr, context_.get(), &config, nullptr, &code);
  check(status, code);
}

std::uint64_t Streams::append(const std::string& subject, ByteView bytes, const std::string& id) const {
  connection_.require_link();
  jsPubOptions options;
  jsPubOptions_Init(&options);
  if (!id.empty()) options.MsgId = id.c_str();
  jsPubAck* ack = nullptr;
  jsErrCode code{};
  const natsStatus status = js_Publish(&ack, context_.get(), subject.c_str(), bytes.data(),
                                       static_cast<int>(bytes.size()), &options, &code);
  check(status, code);
  return Owned<jsPubAck>(ack, jsPubAck_Destroy)->Sequence;
}

std::optional<Packet> Streams::next_batch(std::uint64_t place, const std::string& subjects,
                                          Absence absence) const {
  Direct direct = read_direct(
      Store::log, {.Sequence = place, .NextBySubject = subjects.c_str(), .LastBySubject = nullptr});
  if (direct.packet || (direct.says_absent && absence == Absence::hearsay)) return std::move(direct.packet);
  const std::optional<std::uint64_t> next = next_place(place, subjects);
  return next ? read_from_leader(Store::log, *next) : std::nullopt;
}

std::optional<Packet> Streams::read(Store store, std::uint64_t place) const {
  Direct direct = read_direct(store, {.Sequence = place, .NextBySubject = nullptr, .LastBySubject = nullptr});
  return direct.packet ? std::move(direct.packet) : read_from_leader(store, place);
}

std::optional<Packet> Streams::read_cursor(const std::string& subject) const {
  connection_.require_link();
  natsMsg* message = nullptr;
  jsErrCode code{};
  const natsStatus status = js_GetLastMsg(&message, context_.get(), names().stream(Store::cursors).c_str(),
                                          subject.c_str(), nullptr, &code);
  return found(status, message);
}

Streams::Direct Streams::read_direct(Store store, jsDirectGetMsgOptions wanted) const {
  connection_.require_link();
  jsOptions options;
  jsOptions_Init(&options);
  options.Wait = kReadMilliseconds;
  natsMsg* message = nullptr;
  const natsStatus status =
      js_DirectGetMsg(&message, context_.get(), names().stream(store).c_str(), &options, &wanted);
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
      js_GetMsg(&message, context_.get(), names().stream(store).c_str(), place, nullptr, &code);
  return found(status, message);
}

// libnats has no call that asks the leader for the next message on a subject.
std::optional<std::uint64_t> Streams::next_place(std::uint64_t place, const std::string& subjects) const {
  using Json = nlohmann::json;
  const std::string api = "$JS.API.STREAM.MSG.GET." + names().stream(Store::log);
  const std::string request = Json{{"seq", place}, {"next_by_subj", subjects}}.dump();
  natsMsg* message = nullptr;
  connection_.check(natsConnection_RequestString(&message, connection_.handle(), api.c_str(), request.c_str(),
                                                 kReadMilliseconds));
  const Packet packet(message);
  try {
    const Json reply = Json::parse(text_of(packet.bytes()));
    if (reply.contains("error") && reply.at("error").at("err_code").get<int>() == JSNoMessageFoundErr)
      return std::nullopt;
    return reply.at("message").at("seq").get<std::uint64_t>();
  } catch (const Json::exception&) {
    throw outage(connection_.title() + " cannot read the channel's log");
  }
}

std::optional<Packet> Streams::found(natsStatus status, natsMsg* message) const {
  if (status == NATS_NOT_FOUND) return std::nullopt;
  connection_.check(status);
  return Packet(message);
}

void Streams::check(natsStatus status, jsErrCode code) const {
  if (code == JSStreamReplicasNotSupportedErr)
    throw Error(Cause::request, connection_.title() + " is no cluster, so it keeps one replica only");
  connection_.check(status);
}

}  // namespace latcrypt::pubsub
