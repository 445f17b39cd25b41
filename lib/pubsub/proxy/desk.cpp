#include "pubsub/proxy/desk.hpp"

#include <list>
#include <new>

#include "pubsub/wire/codec.hpp"

namespace latcrypt::pubsub {
namespace {

/// One subscriber's search holds up the others for no longer than this, and a record.
constexpr std::chrono::milliseconds kTurn{20};

bool admits(const Question& question, const Record& record, std::size_t group) {
  const Address* address = record.addresses[group].get();
  return address != nullptr && address->authority == question.request.authority &&
         question.policy->admits(address->values);
}

/// The batch with only the groups that the policy admits, or nothing if there are none.
Bytes admitted_part(const Question& question, const Record& record) {
  std::vector<bool> admitted(record.batch.groups.size());
  for (std::size_t group = 0; group < admitted.size(); ++group)
    admitted[group] = admits(question, record, group);
  if (std::ranges::count(admitted, true) == 0) return {};
  return record.batch.encode([&](std::size_t group) { return static_cast<bool>(admitted[group]); });
}

}  // namespace

Desk::Desk(api::Engine& engine, const Streams& streams, std::size_t cache_bytes)
    : engine_(engine),
      streams_(streams),
      policies_(cache_bytes / 8),
      log_(engine, streams, cache_bytes / 8),
      evaluator_(engine, streams, cache_bytes / 4 * 3) {}

void Desk::expire_registrations() { policies_.drop_unused_since(Clock::now() - kRegistrationLife); }

std::optional<Bytes> Desk::answer(Question& question) {
  try {
    if (!question.policy) question.policy = policy_of(question.request.registration);
    const std::optional<Bytes> found = body(question);
    if (!found) return std::nullopt;
    return Reply{Status::done, *found}.encode();
  } catch (const Error& error) {
    if (error.cause() == Cause::unavailable) throw;
    // A subscriber skips what is damaged for good, so a failure of ours must not pass for that.
    const bool is_damage = error.cause() != Cause::system &&
                           (question.request.ask == Ask::envelope || question.request.ask == Ask::piece);
    return Reply{is_damage ? Status::damaged : Status::refused, bytes_of(error.what())}.encode();
  } catch (const std::bad_alloc&) {
    return Reply{Status::refused, bytes_of("out of memory")}.encode();
  }
}

std::shared_ptr<const RegisteredPolicy> Desk::policy_of(const Registration& registration) {
  if (auto known = policies_.find(registration.id())) return known;
  const auto policy = std::make_shared<const RegisteredPolicy>(registration);
  engine_.log(LogLevel::detail, "serving " + policy->name());
  return policies_.insert(policy->id, policy, sizeof(RegisteredPolicy) + registration.diagram.size());
}

std::optional<Bytes> Desk::body(Question& question) {
  switch (question.request.ask) {
    case Ask::start:
      return start(question);
    case Ask::page:
      return page(question);
    case Ask::envelope:
      return envelope(question);
    case Ask::piece:
      return piece(question);
  }
  malformed();
}

Bytes Desk::start(const Question& question) {
  const Request& request = question.request;
  const Extent extent = streams_.log_extent();
  Start start{request.bound == kOnlyNew ? extent.end : log_.first_since(request.bound, extent), extent.end};
  std::optional<Packet> cursor;
  if (request.durable != Digest{})
    cursor = streams_.read_cursor(streams_.names().cursor(question.client, request.durable));
  if (cursor) start.cursor = cursor->bytes();
  return start.encode();
}

std::optional<Bytes> Desk::page(Question& question) {
  const Request& request = question.request;
  const std::uint64_t end = request.bound == 0 ? UINT64_MAX : request.bound;
  const auto turn_ends = Clock::now() + kTurn;
  Page page = question.passed;
  std::list<Bytes> parts;
  std::size_t size = 0;
  while (page.next < end && (page.next == request.place || Clock::now() < turn_ends)) {
    const auto record = log_.from(page.next);
    if (!record && request.bound == 0 && page.entries.empty() && Clock::now() < question.deadline) {
      // Otherwise each batch would cost a round trip for every subscriber that it is not for.
      question.passed = page;
      return std::nullopt;
    }
    if (!record) break;
    const std::uint64_t place = std::min(record->packet.place(), end);
    page.expired += place - std::exchange(page.next, place);
    if (place == end) break;
    const Bytes& part = parts.emplace_back(admitted_part(question, *record));
    if (!part.empty()) {
      size += part.size() + Page::kEntryOverhead;
      if (size > kMaxBatchBytes && !page.entries.empty()) break;
      page.entries.push_back({place, record->packet.time(), part});
    }
    ++page.next;
  }
  if (page.next == request.place && request.bound != 0) explain_absence(question, page);
  if (page.next == request.place) return std::nullopt;
  return page.encode();
}

// A search must end even if what it waits for has expired. If it has not, a replica is only lagging.
void Desk::explain_absence(const Question& question, Page& page) const {
  if (page.next >= question.request.bound) malformed();
  if (streams_.read(Store::log, page.next)) return;
  page.next = std::clamp(streams_.log_extent().first, page.next + 1, question.request.bound);
  page.expired = page.next - question.request.place;
}

std::optional<Bytes> Desk::envelope(Question& question) {
  if (!question.evaluation.valid())
    question.evaluation = evaluator_.evaluate(question.policy, *admitted_group(question));
  if (!question.evaluation.valid() || !is_ready(question.evaluation)) return std::nullopt;
  return question.evaluation.get();
}

Bytes Desk::piece(const Question& question) {
  const Request& request = question.request;
  const auto group = admitted_group(question);
  if (request.item >= group->items.size() || request.piece >= group->items[request.item].pieces.size())
    malformed();
  const Packet piece = read_piece(streams_, group->items[request.item].pieces[request.piece]);
  return {piece.bytes().begin(), piece.bytes().end()};
}

std::shared_ptr<const Group> Desk::admitted_group(const Question& question) {
  const Request& request = question.request;
  const auto record = log_.from(request.place);
  if (!record && streams_.read(Store::log, request.place)) throw outage("a replica lags behind");
  if (!record || record->packet.place() != request.place) throw Error(Cause::damaged, "it has expired");
  if (request.group >= record->batch.groups.size() || !admits(question, *record, request.group))
    throw Error(Cause::denied, "the policy does not admit it");
  return {record, &record->batch.groups[request.group]};
}

}  // namespace latcrypt::pubsub
