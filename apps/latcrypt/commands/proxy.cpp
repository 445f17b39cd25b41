#include <charconv>
#include <cmath>

#include "files/batch.hpp"
#include "files/output.hpp"
#include "options/broker_flags.hpp"
#include "options/times.hpp"
#include "system/service.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kStore{"--store", "DIR", "Run a nats-server on loopback, with its data in this folder"};
constexpr Flag kPort{"--port", "N", "Its port (default 4222); 0 takes a free one and prints the URL"};
constexpr Flag kReplicas{"--replicas", "N", "Keep the channel on so many nodes of a cluster (at first 1)"};
constexpr Flag kRetain{"--retain", "TIME", "Keep messages for 12h, 30d, ... or forever (at first 30d)"};
constexpr Flag kMaxGb{"--max-gb", "N",
                      "Refuse messages beyond this size, such as 0.5 (at first 0: no limit)"};
constexpr Flag kCacheMb{"--cache-mb", "N", "Memory for plans and evaluated envelopes (default 1024)"};

constexpr const char* kDetails = R"(
A proxy holds no key and no schema, and prints "ready" on standard error once it serves. All state is
in the broker: several proxies share the work, and any of them may be killed. A channel keeps its
--replicas, --retain and --max-gb until a proxy is given others.
)";

constexpr const char* kExamples = R"(
echo 'Sign by Friday.' | latcrypt publish -p org.pub -A legal
latcrypt search -k ana.key
)";

std::chrono::seconds read_retention(const std::string& text) {
  if (text == "forever") return {};
  const auto duration = read_duration(text);
  if (!duration || duration->count() == 0)
    refuse("--retain takes a time such as 90s, 12h or 30d, or forever, not '" + text + "'");
  return *duration;
}

std::uint64_t read_gigabytes(const std::string& text) {
  double gigabytes = -1;
  const char* end = text.data() + text.size();
  const bool is_number = std::from_chars(text.data(), end, gigabytes, std::chars_format::fixed).ptr == end;
  const bool is_in_range = gigabytes == 0 || (gigabytes >= 0.01 && gigabytes <= 1e6);
  if (!is_number || !is_in_range) refuse("--max-gb takes a number from 0.01 to 1000000, or 0 for no limit");
  return static_cast<std::uint64_t>(std::llround(gigabytes * 1e9));
}

pubsub::ProxySettings read_settings(const Arguments& args) {
  pubsub::ProxyOptions options;
  if (const auto replicas = args.number(kReplicas, 1, 5)) options.replicas = static_cast<unsigned>(*replicas);
  if (args.has(kRetain)) options.retain = read_retention(args.value(kRetain));
  if (const auto megabytes = args.number(kCacheMb, 1, 1U << 24U)) options.cache_bytes = *megabytes << 20U;
  pubsub::ProxySettings settings(options);
  if (args.has(kMaxGb)) settings.max_bytes(read_gigabytes(args.value(kMaxGb)));
  return settings;
}

void run(Session& session) {
  const Arguments& args = session.args();
  args.at_most_one({kStore, kBroker});
  if (args.has(kPort) && !args.has(kStore)) args.misused("--port goes with --store DIR");
  const auto port = static_cast<std::uint16_t>(args.number(kPort, 0, UINT16_MAX).value_or(4222));
  const pubsub::ProxySettings settings = read_settings(args);
  pubsub::Broker broker = read_broker(args);

  const StopRequest stop_request;
  std::optional<pubsub::LocalBroker> local;
  if (args.has(kStore)) {
    create_folder(args.value(kStore));
    broker.url = local.emplace(args.value(kStore), port).url();
  }
  const auto ready = [&] {
    if (port == 0) print(broker.url + "\n");
    announce_ready();
  };
  const auto broker_died = [&] { return local && !local->running(); };
  pubsub::run_proxy(session.context(), broker, settings,
                    {.ready = ready, .stop = [&] { return StopRequest::made() || broker_died(); }});
  if (!StopRequest::made())
    throw Error(Cause::unavailable, "nats-server has ended; see nats-server.log in " + args.value(kStore));
}

}  // namespace

Command proxy_command() {
  return {.name = "proxy",
          .summary = "Pass on to each subscriber the messages that its policy admits",
          .details = kDetails,
          .flags = with_broker_flags({kStore, kPort, kReplicas, kRetain, kMaxGb, kCacheMb}),
          .examples = examples_with_proxy(kExamples),
          .run = run};
}

}  // namespace latcrypt::cli
