// subscribe() and search(): one walk along the log, whose position only the subscriber keeps.

#include "base/text.hpp"
#include "core/policy.hpp"
#include "keypolicy/parts.hpp"
#include "latcrypt/reason.hpp"
#include "pubsub/subscriber/batch_reader.hpp"
#include "pubsub/subscriber/proxy_client.hpp"
#include "pubsub/wire/codec.hpp"
#include "pubsub/wire/endorsement.hpp"

namespace latcrypt::pubsub {
namespace {

using namespace std::chrono_literals;

/// A position that has only passed others' messages is saved at most this often.
constexpr auto kIdleSave = 5s;

enum class Mode { follow, search };

const SecretKey& checked(const SecretKey& key, const ReceiveOptions& options) {
  keypolicy::user_part(key);
  if (options.where) api::compiled_over(key.public_key().schema(), *options.where);
  for (const PublicKey& signer : options.from) expect_signer(signer);
  return key;
}

class Subscriber {
 public:
  Subscriber(Mode mode, Context& context, const SecretKey& key, const Broker& broker,
             const ReceiveOptions& options, const Receiver& receiver, const Control& control)
      : mode_(mode),
        engine_(context.engine()),
        options_(options),
        receiver_(receiver),
        control_(control),
        client_(broker, checked(key, options),
                {engine_, mode == Mode::search ? std::optional(15s) : std::nullopt, control.stop}),
        reader_(context, key, options, client_.names().channel(), [this](const Request& request) {
          // What has been taken is passed on before any wait.
          commit();
          const Response answer = client_.ask(request);
          return Bytes(answer.body.begin(), answer.body.end());
        }) {
    // A client that could guess the cursor's subject could have the broker write an acknowledgement over it.
    if (!options.durable.empty())
      durable_ = Transcript("latcrypt pubsub durable").add(options.durable).add(key.state().secret).digest();
  }

  void run() {
    try {
      start();
      if (control_.ready) control_.ready();
      while (wants_more() && (mode_ == Mode::follow || place() < end_)) read_page();
      if (only_other_authorities_.value_or(false))
        engine_.log(LogLevel::warning, "none of the messages that were searched is of this key's authority");
    } catch (const Error& error) {
      if (!is_outage(error) || !control_.stop || !control_.stop()) throw;
    }
  }

 private:
  [[nodiscard]] std::uint64_t place() const { return next_seq_ / kBatchMessages; }
  [[nodiscard]] bool wants_more() const { return !options_.count || taken_ < *options_.count; }

  [[nodiscard]] std::uint64_t since() const {
    if (!options_.since) return mode_ == Mode::follow ? kOnlyNew : 0;
    return static_cast<std::uint64_t>(
        std::max<std::chrono::nanoseconds>(options_.since->time_since_epoch(), 0s).count());
  }

  void start() {
    const Response answer = client_.ask({.kind = RequestKind::start, .bound = since(), .durable = durable_});
    const Start start = Start::decode(answer.body);
    end_ = start.end;
    next_seq_ = start.first * kBatchMessages;
    if (!start.cursor.empty()) return resume(start.cursor);
    if (options_.since) earliest_ = since();
    save();
  }

  void resume(ByteView stored) {
    const auto unusable = [&](Cause cause, const std::string& why) {
      return DetailedError(cause, "the position of the durable name " + shown(options_.durable) + " " + why,
                           Reason::position_lost);
    };
    Cursor cursor;
    try {
      cursor = Cursor::decode(stored);
      if (cursor.registration != client_.registration_id() || cursor.seq < kBatchMessages) malformed();
    } catch (const Error&) {
      throw unusable(Cause::damaged, "is damaged, or from a newer release");
    }
    if (cursor.seq > end_ * kBatchMessages)
      throw unusable(Cause::unavailable, "is ahead of the log, so the broker has lost data");
    next_seq_ = cursor.seq;
  }

  void read_page() {
    Request request{.kind = RequestKind::page, .place = place()};
    if (mode_ == Mode::search) {
      request.bound = end_;
      request.group = kReportAuthority;
    }
    const Response answer = client_.ask(request);
    only_other_authorities_ =
        only_other_authorities_.value_or(true) && answer.status == Status::other_authority;
    const Page page = Page::decode(answer.body);
    if (page.next <= place()) malformed();
    if (page.expired != 0) {
      engine_.log(LogLevel::warning, "batches that expired before they were read, from seq " +
                                         std::to_string(next_seq_) + " on: " + std::to_string(page.expired));
    }
    for (const Page::Entry& entry : page.entries) {
      if (!wants_more() || entry.time < earliest_) continue;
      reader_.open(entry, next_seq_, [&](const Message& message) { return take(message); });
    }
    if (wants_more()) next_seq_ = page.next * kBatchMessages;
    commit();
    if (mode_ == Mode::search) engine_.progress({"searching", place(), end_});
  }

  bool take(const Message& message) {
    receiver_.take(message);
    next_seq_ = message.seq + 1;
    ++taken_;
    uncommitted_ = true;
    return wants_more();
  }

  /// Lets the receiver finish with what it has taken, and only then moves the durable position.
  void commit() {
    const bool has_news = std::exchange(uncommitted_, false);
    if (has_news && receiver_.flush) receiver_.flush();
    if (has_news || Clock::now() - saved_ > kIdleSave) save();
  }

  void save() {
    saved_ = Clock::now();
    if (!options_.durable.empty()) client_.save_cursor(durable_, next_seq_);
  }

  Mode mode_;
  const api::Engine& engine_;
  const ReceiveOptions& options_;
  const Receiver& receiver_;
  const Control& control_;
  ProxyClient client_;
  BatchReader reader_;
  Digest durable_{};
  std::uint64_t next_seq_ = 0;
  std::uint64_t end_ = 0;
  /// Earlier batches are skipped, since no starting place can stand for a time in the future.
  std::uint64_t earliest_ = 0;
  std::uint64_t taken_ = 0;
  bool uncommitted_ = false;
  /// This has no value until a page has been read.
  std::optional<bool> only_other_authorities_;
  Clock::time_point saved_ = Clock::now();
};

}  // namespace

void subscribe(Context& context, const SecretKey& key, const Broker& broker, const ReceiveOptions& options,
               const Receiver& receiver, const Control& control) {
  Subscriber(Mode::follow, context, key, broker, options, receiver, control).run();
}

void search(Context& context, const SecretKey& key, const Broker& broker, const ReceiveOptions& options,
            const Receiver& receiver, const Control& control) {
  Subscriber(Mode::search, context, key, broker, options, receiver, control).run();
}

}  // namespace latcrypt::pubsub
