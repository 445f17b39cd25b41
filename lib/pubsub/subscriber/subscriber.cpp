// subscribe() and search(): one walk along the log, whose position only the subscriber keeps.

#include <algorithm>
#include <map>

#include "core/policy.hpp"
#include "core/settings.hpp"
#include "keypolicy/parts.hpp"
#include "pubsub/subscriber/position.hpp"
#include "pubsub/wire/codec.hpp"
#include "pubsub/wire/endorsement.hpp"

namespace latcrypt::pubsub {

struct ReceiveFields {
  ReceiveOptions options;
  std::optional<std::chrono::system_clock::time_point> until{};
};

namespace {

using namespace std::chrono_literals;

/// A position that has only passed others' messages is saved at most this often.
constexpr auto kIdleSave = 5s;
/// Each key takes a connection to the broker, and a request for every page.
constexpr std::size_t kMostKeys = 64;

enum class Mode { follow, search };

void check_request(Mode mode, std::span<const SecretKey> keys, const ReceiveFields& fields) {
  if (keys.empty() || keys.size() > kMostKeys) {
    throw Error(Cause::request, "a subscriber takes 1 to " + std::to_string(kMostKeys) + " keys, not " +
                                    std::to_string(keys.size()));
  }
  for (const SecretKey& key : keys) keypolicy::user_part(key);
  const ReceiveOptions& options = fields.options;
  if (options.where && keys.size() == 1)
    api::compiled_over(keys.front().public_key().schema(), *options.where);
  for (const PublicKey& signer : options.from) expect_signer(signer);
  if (fields.until && mode == Mode::follow) throw Error(Cause::request, "only a search can end at a time");
  if (fields.until && options.since && *fields.until < *options.since)
    throw Error(Cause::request, "the search would end before it starts");
}

std::uint64_t nanoseconds_of(std::chrono::system_clock::time_point time) {
  return static_cast<std::uint64_t>(std::max<std::chrono::nanoseconds>(time.time_since_epoch(), 0s).count());
}

class Subscriber {
 public:
  Subscriber(Mode mode, Context& context, std::span<const SecretKey> keys, const Broker& broker,
             const ReceiveFields& fields, const Receiver& receiver, const Control& control)
      : mode_(mode),
        engine_(context.engine()),
        options_(fields.options),
        receiver_(receiver),
        control_(control),
        feeds_(open_feeds(context, keys, broker, fields)),
        position_(options_.durable, feeds_),
        latest_(fields.until ? nanoseconds_of(*fields.until) : UINT64_MAX) {}

  void run() {
    try {
      start();
      if (control_.ready) control_.ready();
      while (wants_more() && (mode_ == Mode::follow || place() < end_)) read_page();
      if (only_other_authorities_.value_or(false))
        engine_.log(LogLevel::warning,
                    std::string("none of the messages that were searched is of ") +
                        (feeds_.size() == 1 ? "this key's authority" : "these keys' authorities"));
    } catch (const Error& error) {
      if (!is_outage(error) || !control_.stop || !control_.stop()) throw;
    }
  }

 private:
  /// A page's entries point into the answer.
  struct FeedPage {
    Feed* feed;
    Response answer;
    Page page;
  };

  std::list<Feed> open_feeds(Context& context, std::span<const SecretKey> keys, const Broker& broker,
                             const ReceiveFields& fields) {
    check_request(mode_, keys, fields);
    const RetryPolicy retry{engine_, mode_ == Mode::search ? std::optional(15s) : std::nullopt,
                            control_.stop};
    std::list<Feed> feeds;
    // What has been taken is passed on before any wait.
    for (const SecretKey& key : keys)
      feeds.emplace_back(context, key, broker, options_, retry, [this] { commit(); });
    return feeds;
  }

  [[nodiscard]] std::uint64_t place() const { return next_seq_ / kBatchMessages; }
  [[nodiscard]] bool wants_more() const { return !options_.count || taken_ < *options_.count; }

  [[nodiscard]] std::uint64_t since() const {
    if (!options_.since) return mode_ == Mode::follow ? kOnlyNew : 0;
    return nanoseconds_of(*options_.since);
  }

  /// The result's cursor is not to be used.
  [[nodiscard]] Start places_since(std::uint64_t time) const {
    return Start::decode(feeds_.front().client.ask({.kind = RequestKind::start, .bound = time}).body);
  }

  void start() {
    if (const auto seq = position_.load(engine_, options_.since.has_value())) {
      next_seq_ = *seq;
      if (mode_ == Mode::search) end_ = places_since(kOnlyNew).end;
    } else {
      const Start start = places_since(since());
      next_seq_ = start.first * kBatchMessages;
      end_ = start.end;
      if (options_.since) earliest_ = since();
      save();
    }
    if (latest_ != UINT64_MAX) end_ = std::min(end_, places_since(latest_).first);
  }

  // Each page bounds the next key's, so every key has been served up to the end of the last page.
  std::list<FeedPage> ask_pages() {
    Request request{.kind = RequestKind::page, .place = place()};
    if (mode_ == Mode::search) {
      request.bound = end_;
      request.group = kReportAuthority;
    }
    std::list<FeedPage> pages;
    for (Feed& feed : feeds_) {
      Response answer = feed.client.ask(request);
      only_other_authorities_ =
          only_other_authorities_.value_or(true) && answer.status == Status::other_authority;
      Page page = Page::decode(answer.body);
      if (page.next <= place() || (!pages.empty() && page.next > request.bound)) malformed();
      request.bound = page.next;
      pages.push_back({&feed, std::move(answer), std::move(page)});
    }
    return pages;
  }

  // A proxy holds back a page that has nothing in it, so the key that last had messages is asked first.
  void lead_with(const Feed* lead) {
    const auto found = std::ranges::find_if(feeds_, [&](const Feed& feed) { return &feed == lead; });
    feeds_.splice(feeds_.begin(), feeds_, found);
  }

  void read_page() {
    const std::list<FeedPage> pages = ask_pages();
    const Page& last = pages.back().page;
    if (last.expired != 0) {
      engine_.log(LogLevel::warning, "batches that expired before they were read, from seq " +
                                         std::to_string(next_seq_) + " on: " + std::to_string(last.expired));
    }
    std::map<std::uint64_t, std::vector<BatchReader::Share>> batches;
    for (const FeedPage& each : pages) {
      for (const Page::Entry& entry : each.page.entries) {
        if (entry.place < last.next && entry.time >= earliest_ && entry.time < latest_)
          batches[entry.place].push_back({&each.feed->reader, &entry});
      }
      if (!each.page.entries.empty()) lead_with(each.feed);
    }
    for (const auto& batch : batches) {
      if (wants_more())
        BatchReader::open(batch.second, next_seq_, [&](const Message& message) { return take(message); });
    }
    if (wants_more()) next_seq_ = last.next * kBatchMessages;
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
    position_.save(next_seq_);
  }

  Mode mode_;
  const api::Engine& engine_;
  const ReceiveOptions& options_;
  const Receiver& receiver_;
  const Control& control_;
  std::list<Feed> feeds_;
  DurablePosition position_;
  /// Batches from this time on are not wanted.
  std::uint64_t latest_;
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

ReceiveSettings::ReceiveSettings(const ReceiveOptions& options)
    : Handle(std::make_shared<ReceiveFields>(ReceiveFields{options})) {}

ReceiveSettings& ReceiveSettings::until(std::chrono::system_clock::time_point time) {
  return api::set_field(*this, &ReceiveFields::until, time);
}

void subscribe(Context& context, std::span<const SecretKey> keys, const Broker& broker,
               const ReceiveSettings& settings, const Receiver& receiver, const Control& control) {
  Subscriber(Mode::follow, context, keys, broker, settings.state(), receiver, control).run();
}

void subscribe(Context& context, const SecretKey& key, const Broker& broker, const ReceiveOptions& options,
               const Receiver& receiver, const Control& control) {
  subscribe(context, std::span(&key, 1), broker, ReceiveSettings(options), receiver, control);
}

void search(Context& context, std::span<const SecretKey> keys, const Broker& broker,
            const ReceiveSettings& settings, const Receiver& receiver, const Control& control) {
  Subscriber(Mode::search, context, keys, broker, settings.state(), receiver, control).run();
}

void search(Context& context, const SecretKey& key, const Broker& broker, const ReceiveOptions& options,
            const Receiver& receiver, const Control& control) {
  search(context, std::span(&key, 1), broker, ReceiveSettings(options), receiver, control);
}

}  // namespace latcrypt::pubsub
