#include "pubsub/proxy/request_handler.hpp"

#include <list>
#include <new>

#include "pubsub/wire/codec.hpp"

namespace latcrypt::pubsub {
namespace {

/// One subscriber's search holds up the others for at most this time, plus the time of one record.
constexpr std::chrono::milliseconds kTimeSlice{20};
/// A cursor is far shorter. Longer junk is cut, since the broker would not pass on the reply.
constexpr std::size_t kMostCursorBytes = 1024;

bool admits(const PendingRequest& pending, const LogEntry& record, std::size_t group) {
  const EnvelopeHeader* header = record.headers[group].get();
  return header != nullptr && header->authority == pending.request.authority &&
         pending.policy->admits(*header);
}

/// Returns the batch with only the groups that the policy admits, or nothing if there are none.
Bytes admitted_part(const PendingRequest& pending, const LogEntry& record) {
  std::vector<bool> admitted(record.batch.groups.size());
  for (std::size_t group = 0; group < admitted.size(); ++group)
    admitted[group] = admits(pending, record, group);
  if (std::ranges::count(admitted, true) == 0) return {};
  return record.batch.encode([&](std::size_t group) { return static_cast<bool>(admitted[group]); });
}

}  // namespace

RequestHandler::RequestHandler(api::Engine& engine, const Streams& streams, std::size_t cache_bytes)
    : engine_(engine),
      streams_(streams),
      policies_(cache_bytes / 8),
      log_(engine, streams, cache_bytes / 8),
      evaluations_(engine, streams, cache_bytes / 4 * 3) {}

void RequestHandler::expire_registrations() { policies_.drop_unused_since(Clock::now() - kRegistrationLife); }

std::optional<Bytes> RequestHandler::answer(PendingRequest& pending) {
  try {
    if (!pending.policy) pending.policy = policy_of(pending.request.registration);
    const std::optional<Bytes> found = body(pending);
    if (!found) return std::nullopt;
    const bool is_foreign = pending.request.kind == RequestKind::page &&
                            pending.request.group == kReportAuthority && !pending.saw_own_authority;
    return Reply{is_foreign ? Status::other_authority : Status::done, *found}.encode();
  } catch (const Error& error) {
    if (error.cause() == Cause::unavailable) throw;
    // A subscriber skips what is damaged for good, so a failure of ours must not pass for that.
    const bool is_damage = error.cause() != Cause::system && (pending.request.kind == RequestKind::envelope ||
                                                              pending.request.kind == RequestKind::piece);
    return Reply{is_damage ? Status::damaged : Status::refused, bytes_of(error.what())}.encode();
  } catch (const std::bad_alloc&) {
    return Reply{Status::refused, bytes_of("out of memory")}.encode();
  }
}

std::shared_ptr<const RegisteredPolicy> RequestHandler::policy_of(const Registration& registration) {
  if (auto known = policies_.find(registration.id())) return known;
  const auto policy = std::make_shared<const RegisteredPolicy>(registration);
  engine_.log(LogLevel::detail, "serving " + policy->name());
  return policies_.insert(policy->id, policy, sizeof(RegisteredPolicy) + registration.policy.size());
}

std::optional<Bytes> RequestHandler::body(PendingRequest& pending) {
  switch (pending.request.kind) {
    case RequestKind::start:
      return start(pending);
    case RequestKind::page:
      return page(pending);
    case RequestKind::envelope:
      return envelope(pending);
    case RequestKind::piece:
      return piece(pending);
  }
  malformed();
}

Bytes RequestHandler::start(const PendingRequest& pending) {
  const Request& request = pending.request;
  const Extent extent = streams_.log_extent();
  Start start{request.bound == kOnlyNew ? extent.end : log_.first_since(request.bound, extent), extent.end};
  std::optional<Packet> cursor;
  if (request.durable != Digest{})
    cursor = streams_.read_cursor(streams_.names().cursor(pending.client, request.durable));
  if (cursor) start.cursor = cursor->bytes().first(std::min(cursor->bytes().size(), kMostCursorBytes));
  return start.encode();
}

std::optional<Bytes> RequestHandler::page(PendingRequest& pending) {
  const Request& request = pending.request;
  const std::uint64_t end = request.bound == 0 ? UINT64_MAX : request.bound;
  const auto slice_ends = Clock::now() + kTimeSlice;
  Page page = pending.passed;
  std::list<Bytes> parts;
  std::size_t size = 0;
  while (page.next < end && (page.next == request.place || Clock::now() < slice_ends)) {
    const auto record = log_.from(page.next);
    if (!record && request.bound == 0 && page.entries.empty() && Clock::now() < pending.deadline) {
      // The request waits, so that a batch costs no round trip to the subscribers that it is not for.
      pending.passed = page;
      return std::nullopt;
    }
    if (!record) break;
    const std::uint64_t place = std::min(record->packet.place(), end);
    page.expired += place - std::exchange(page.next, place);
    if (place == end) break;
    pending.saw_own_authority |= std::ranges::any_of(record->headers, [&](const auto& header) {
      return header && header->authority == request.authority;
    });
    const Bytes& part = parts.emplace_back(admitted_part(pending, *record));
    if (!part.empty()) {
      size += part.size() + Page::kEntryOverhead;
      if (size > kMaxBatchBytes && !page.entries.empty()) break;
      page.entries.push_back({place, record->packet.time(), part});
    }
    ++page.next;
  }
  if (page.next == request.place && request.bound != 0) skip_expired(pending, page);
  if (page.next == request.place) return std::nullopt;
  return page.encode();
}

// A search must end even if what it waits for has expired. If it has not, a replica is only lagging.
void RequestHandler::skip_expired(const PendingRequest& pending, Page& page) const {
  if (page.next >= pending.request.bound) malformed();
  if (streams_.read(Store::log, page.next)) return;
  page.next = std::clamp(streams_.log_extent().first, page.next + 1, pending.request.bound);
  page.expired = page.next - pending.request.place;
}

std::optional<Bytes> RequestHandler::envelope(PendingRequest& pending) {
  if (!pending.evaluation.valid())
    pending.evaluation = evaluations_.evaluate(pending.policy, *admitted_group(pending));
  if (!pending.evaluation.valid() || !is_ready(pending.evaluation)) return std::nullopt;
  ByteView rest = pending.evaluation.get();
  rest = rest.subspan(std::min(rest.size(), pending.request.piece * kMaxBatchBytes));
  rest = rest.first(std::min(rest.size(), kMaxBatchBytes));
  return Bytes(rest.begin(), rest.end());
}

Bytes RequestHandler::piece(const PendingRequest& pending) {
  const Request& request = pending.request;
  const auto group = admitted_group(pending);
  if (request.item >= group->items.size() || request.piece >= group->items[request.item].pieces.size())
    malformed();
  const Packet piece = read_piece(streams_, group->items[request.item].pieces[request.piece]);
  return {piece.bytes().begin(), piece.bytes().end()};
}

std::shared_ptr<const Group> RequestHandler::admitted_group(const PendingRequest& pending) {
  const Request& request = pending.request;
  const auto record = log_.from(request.place);
  if (!record && streams_.read(Store::log, request.place)) throw outage("a replica lags behind");
  if (!record || record->packet.place() != request.place) throw Error(Cause::damaged, "it has expired");
  if (request.group >= record->batch.groups.size() || !admits(pending, *record, request.group))
    throw Error(Cause::denied, "the policy does not admit it");
  return {record, &record->batch.groups[request.group]};
}

}  // namespace latcrypt::pubsub
