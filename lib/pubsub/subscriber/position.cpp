#include "pubsub/subscriber/position.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "latcrypt/reason.hpp"
#include "pubsub/wire/codec.hpp"

namespace latcrypt::pubsub {

// A client that can guess a cursor's subject can have the broker write an acknowledgement over it. So a key's
// subject depends on its secret, and a holder's cursor is read only while no key has one.
DurablePosition::DurablePosition(const std::string& name, const std::list<Feed>& feeds) : name_(name) {
  if (name.empty()) return;
  for (const Feed& feed : feeds) {
    const api::SecretKeyState& key = feed.key.state();
    keys_.push_back({&feed.client, Transcript("latcrypt pubsub durable").add(name).add(key.secret).digest()});
    if (!key.issue || key.issue->holder.empty()) continue;
    const Digest durable = Transcript("latcrypt pubsub holder").add(name).add(key.issue->holder).digest();
    if (std::ranges::count(holders_, durable, &Subject::durable) == 0)
      holders_.push_back({&feed.client, durable});
  }
}

std::optional<std::uint64_t> DurablePosition::load(const api::Engine& engine, bool has_start) const {
  if (const auto seq = latest(keys_, /*of_keys=*/true)) return seq;
  try {
    return latest(holders_, /*of_keys=*/false);
  } catch (const Error& error) {
    if (!has_start || error.reason() != Reason::position_lost) throw;
    engine.log(LogLevel::warning, std::string(error.what()) + ", so it starts afresh");
    return std::nullopt;
  }
}

std::optional<std::uint64_t> DurablePosition::latest(const std::vector<Subject>& subjects,
                                                     bool of_keys) const {
  const auto unusable = [&](Cause cause, const std::string& why) {
    return DetailedError(cause, "the position of the durable name " + shown(name_) + " " + why,
                         Reason::position_lost);
  };
  std::optional<std::uint64_t> seq;
  for (const Subject& subject : subjects) {
    const Response answer =
        subject.client->ask({.kind = RequestKind::start, .bound = kOnlyNew, .durable = subject.durable});
    const Start start = Start::decode(answer.body);
    if (start.cursor.empty()) continue;
    Cursor cursor;
    try {
      cursor = Cursor::decode(start.cursor);
      if (cursor.seq < kBatchMessages) malformed();
      if (of_keys && cursor.registration != subject.client->registration_id()) malformed();
    } catch (const Error&) {
      throw unusable(Cause::damaged, "is damaged, or from a newer release");
    }
    if (cursor.seq > start.end * kBatchMessages)
      throw unusable(Cause::unavailable, "is ahead of the log, so the broker has lost data");
    seq = std::max(seq.value_or(0), cursor.seq);
  }
  return seq;
}

void DurablePosition::save(std::uint64_t seq) const {
  for (const Subject& subject : keys_) subject.client->save_cursor(subject.durable, seq);
  for (const Subject& subject : holders_) subject.client->save_cursor(subject.durable, seq);
}

}  // namespace latcrypt::pubsub
