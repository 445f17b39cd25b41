#include "files/live_output.hpp"
#include "files/paths.hpp"
#include "options/attribute_flags.hpp"
#include "options/broker_flags.hpp"
#include "terminal/advice.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kLines{"--lines", "", "One message for each line that is not empty"};
constexpr Flag kRecords{"--records", "FILE",
                        "One message for each row of CSV or JSON Lines, under its attributes"};
constexpr Flag kSkipInvalid{"--skip-invalid", "", "Pass over rows whose attributes are not valid"};
constexpr Flag kRejects{"--rejects", "FILE", "Pass over such rows, and keep them in this file"};
constexpr Flag kQuotedRowLines{"--quoted-lines", "", "Accept a quoted cell whose lines each read as a row"};
constexpr Flag kEnvelopeSeconds{"--envelope-seconds", "N",
                                "Reuse an envelope for so long (default 300); 0 makes one for each message"};
constexpr Flag kSign{"--sign", "KEY", "Sign with this GPV key, for subscribers' --from"};

constexpr const char* kDetails = R"(
Exit code 0 means that the broker has stored every message. No proxy needs to be running.
A table in a file is checked before any of it is sent; a pipe is sent as it arrives.
Under kpabe-compact, a revocation in the file of -p applies within a second.
)";

constexpr const char* kExamples = R"(
echo 'Sign by Friday.' | latcrypt publish -p org.pub -A legal
seq 3 | latcrypt publish -p org.pub -A hr -A urgent --lines
printf 'memo,hr,legal,urgent\nlease,false,true,false\nparty,true,false,false\n' > memos.csv
latcrypt publish -p org.pub --records memos.csv
)";

pubsub::PublishOptions read_options(Session& session) {
  const Arguments& args = session.args();
  pubsub::PublishOptions options{.force = args.has(kForce),
                                 .skip_invalid = args.has(kSkipInvalid) || args.has(kRejects)};
  if (const auto seconds = args.number(kEnvelopeSeconds, 0, 3600))
    options.envelope_life = std::chrono::seconds(*seconds);
  if (args.has(kSign)) options.signer = session.secret_key(kSign);
  return options;
}

void publish(Session& session, FileSource& in, pubsub::Publisher& publisher) {
  const Arguments& args = session.args();
  if (args.has(kLines)) return publisher.publish_lines(args.values(kAttribute), in);
  if (!args.has(kRecords)) {
    publisher.publish(args.values(kAttribute), in);
    return publisher.flush();
  }
  session.insist_on_warnings();
  const TableSettings settings = TableSettings().quoted_lines(args.has(kQuotedRowLines));
  if (args.value(kRecords) != kStandardStream && in.size_hint() != 0) {
    FileSource again = session.open_briefly(args.value(kRecords));
    publisher.check_table(settings, again);
  }
  if (!args.has(kRejects)) return publisher.publish_table(settings, in);
  LiveOutput rejects(session, args.value(kRejects));
  publisher.publish_table(settings, in, rejects);
}

void run(Session& session) {
  const Arguments& args = session.args();
  args.at_most_one({kRecords, kLines});
  args.at_most_one({kRecords, kAttribute});
  if (args.has(kRecords) && !args.operands().empty()) args.misused("--records names the only input");
  for (const Flag& flag : {kSkipInvalid, kRejects, kQuotedRowLines}) {
    if (args.has(flag) && !args.has(kRecords)) args.misused(flag.name() + " goes with --records");
  }
  const PublicKey key = session.public_key();
  const pubsub::PublishOptions options = read_options(session);
  FileSource& in = args.has(kRecords) ? session.open(kRecords) : session.open_operand();

  pubsub::Publisher publisher(session.context(), key, read_broker(args), options);
  const std::string& key_path = args.value(kPublicKey);
  if (key_path != kStandardStream && is_regular_file(key_path)) publisher.follow_key(key_path);
  try {
    publish(session, in, publisher);
  } catch (const Error& error) {
    if (publisher.stored() == 0) throw;
    throw Error(error.cause(), with_advice(error) + " (messages stored before that: " +
                                   std::to_string(publisher.stored()) + ")");
  }
  console::status("messages stored: " + std::to_string(publisher.stored()));
}

}  // namespace

Command publish_command() {
  return {.name = "publish",
          .summary = "Encrypt messages under attributes, and store them in a broker",
          .details = kDetails,
          .operands = {"[FILE]", 1},
          .flags = with_broker_flags({kPublicKey, kAttribute, kLines, kRecords, kSkipInvalid, kRejects,
                                      kQuotedRowLines, kEnvelopeSeconds,
                                      kForce.with_help("Send over 256 MB of envelopes if it takes that"),
                                      kSign, kPassphraseFile}),
          .examples = examples_with_proxy(kExamples),
          .run = run};
}

}  // namespace latcrypt::cli
