// The verbs subscribe and search.

#include "files/message_output.hpp"
#include "options/attribute_flags.hpp"
#include "options/broker_flags.hpp"
#include "options/keyring.hpp"
#include "options/times.hpp"
#include "system/service.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kWhere{"--where", "POLICY", "Only the messages that this policy admits too"};
constexpr Flag kSince{"--since", "WHEN", "Start so long ago (2h), or at a date in UTC (2024-05-01T12:00)"};
constexpr Flag kUntil{"--until", "WHEN", "End before this time, given as for --since"};
constexpr Flag kFrom{"--from", "PUB", "Only what was signed with this GPV key. Repeats", true};
constexpr Flag kTrustProxy{"--trust-proxy", "",
                           "Skip the policy's work. The key stays safe; the messages only\n"
                           "with an honest proxy, the broker's permissions and TLS.\n"
                           "Their attributes are then the proxy's word"};
constexpr Flag kCount{"--count", "N", "Exit after so many messages"};
constexpr Flag kFromStart{"--from-start", "", "Start at the oldest stored message"};
constexpr Flag kDurable{"--durable", "NAME",
                        "Keep the position in the broker under this name, and resume there"};

constexpr const char* kSubscribeDetails = R"(
Prints "ready" on standard error once a proxy has fixed its starting point, and then each message in
the order of storing, with a newline if it ends in none. It waits for a proxy or broker that has gone.
)";

constexpr const char* kSubscribeExamples = R"(
seq 3 | latcrypt publish -p org.pub -A legal --lines
latcrypt subscribe -k ana.key --durable desk --from-start --count 2
latcrypt subscribe -k ana.key --durable desk --count 1 --json
)";

constexpr const char* kSearchExamples = R"(
echo 'Sign by Friday.' | latcrypt publish -p org.pub -A legal
echo 'Call me now.' | latcrypt publish -p org.pub -A hr -A urgent
latcrypt search -k ana.key
latcrypt search -k ana.key --where urgent --since 2h --json
latcrypt search -k ana.key --since 2024-05-01 --until 2024-06-01
)";

std::vector<Flag> receiving_flags(std::vector<Flag> own) {
  own.insert(own.begin(),
             {kKeys, kWhere, kSince, kFrom, kCount, kTrustProxy,
              kJson.with_help("Print a JSON object for each message"),
              kOutputDir.with_help("Write each message to a file named by its seq"), kPassphraseFile});
  return with_broker_flags(std::move(own));
}

Policy read_where(const std::string& text, const SecretKey& key) {
  const Schema schema = key.public_key().schema();
  try {
    return warned_of(Policy::parse(schema, text));
  } catch (const Error& error) {
    refuse(std::string("--where: ") + error.what());
  }
}

std::chrono::system_clock::time_point moment_of(const Arguments& args, const Flag& flag) {
  const auto moment = read_moment(args.value(flag));
  if (!moment) {
    refuse(flag.name() + " takes a time such as 2h, or a date such as 2024-05-01T12:00, not '" +
           args.value(flag) + "'");
  }
  return *moment;
}

pubsub::ReceiveSettings read_settings(Session& session, const Keyring& keyring) {
  const Arguments& args = session.args();
  args.at_most_one({kSince, kFromStart});
  pubsub::ReceiveOptions options{.trust_proxy = args.has(kTrustProxy),
                                 .count = args.number(kCount, 0, INT64_MAX),
                                 .durable = args.value_or(kDurable, "")};
  if (args.has(kWhere)) options.where = read_where(args.value(kWhere), keyring.keys().front());
  if (args.has(kFromStart)) options.since.emplace();
  if (args.has(kSince)) options.since = moment_of(args, kSince);
  for (const std::string& path : args.values(kFrom))
    options.from.push_back(PublicKey::load(session.open(path)));
  pubsub::ReceiveSettings settings(options);
  if (args.has(kUntil)) settings.until(moment_of(args, kUntil));
  return settings;
}

pubsub::Receiver receiver_of(MessageOutput& out) {
  return {.take = [&](const pubsub::Message& message) { out.take(message); }, .flush = [&] { out.flush(); }};
}

void run_subscribe(Session& session) {
  const Keyring keyring(session, Keyring::Use::subscribe);
  const pubsub::ReceiveSettings settings = read_settings(session, keyring);
  MessageOutput out(session, !session.args().value_or(kDurable, "").empty());
  // Work that never ends has no progress to show.
  ContextOptions quiet = session.context_options();
  quiet.progress = nullptr;
  Context context(quiet);
  const StopRequest stop_request;
  pubsub::subscribe(context, keyring.keys(), read_broker(session.args()), settings, receiver_of(out),
                    {.ready = announce_ready, .stop = StopRequest::made});
}

void run_search(Session& session) {
  const Keyring keyring(session, Keyring::Use::subscribe);
  const pubsub::ReceiveSettings settings = read_settings(session, keyring);
  MessageOutput out(session, /*durable=*/false);
  pubsub::search(session.context(), keyring.keys(), read_broker(session.args()), settings, receiver_of(out));
  if (out.taken() == 0)
    console::status("no stored message fits both this key's authority and what it admits");
}

}  // namespace

Command subscribe_command() {
  return {.name = "subscribe",
          .summary = "Print the messages that a key opens, as they are published",
          .details = kSubscribeDetails,
          .flags = receiving_flags({kFromStart, kDurable}),
          .examples = examples_with_proxy(kSubscribeExamples),
          .run = run_subscribe};
}

Command search_command() {
  return {.name = "search",
          .summary = "Print the stored messages that a key opens, oldest first",
          .flags = receiving_flags({kUntil}),
          .examples = examples_with_proxy(kSearchExamples),
          .run = run_search};
}

}  // namespace latcrypt::cli
