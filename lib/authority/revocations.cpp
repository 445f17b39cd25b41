#include "authority/revocations.hpp"

#include <algorithm>
#include <tuple>

#include "authority/request.hpp"
#include "base/text.hpp"
#include "core/policy.hpp"
#include "core/reading.hpp"
#include "keypolicy/parts.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt {
namespace authority {
namespace {

const keypolicy::Revocations* revocations_of(const PublicKey& key) {
  const auto* part = dynamic_cast<const keypolicy::PublicPart*>(&key.state());
  return part == nullptr ? nullptr : part->revocations();
}

std::vector<Serial> missing_from(const std::set<Serial>& known, const std::set<Serial>& serials) {
  std::vector<Serial> missing;
  std::ranges::set_difference(serials, known, std::back_inserter(missing));
  return missing;
}

std::uint32_t revision_after(std::uint32_t revision) {
  if (revision == UINT32_MAX) refuse("the public key has reached its last revision; rotate the authority");
  return revision + 1;
}

// Two lists never share a revision: the union of two that differ is later than both.
std::uint32_t current_revision(const Book& book) {
  const History& history = book.history();
  const bool covers = std::ranges::includes(history.revoked, book.adopted);
  const bool is_covered = std::ranges::includes(book.adopted, history.revoked);
  const std::uint32_t latest = std::max(history.revision, book.adopted_revision);
  const bool is_known = (covers && is_covered) || (covers && history.revision > book.adopted_revision) ||
                        (is_covered && book.adopted_revision > history.revision);
  return is_known ? latest : revision_after(latest);
}

PublicKey key_revoking(const SecretKey& master, const std::set<Serial>& serials, std::uint32_t revision) {
  PublicKey key = master.public_key();
  if (revocations_of(key) == nullptr) return key;
  return keypolicy::public_part(key).with_revocations(revision, std::vector(serials.begin(), serials.end()));
}

bool is_extension(const Schema& next, const Schema& old) {
  if (next.json() == old.json()) return false;
  try {
    std::ignore = old.state().schema.appended(next.state().schema);
    return true;
  } catch (const Error&) {
    return false;
  }
}

// A ledger from a backup does not know that its master key is retired, and a public key made from that one
// would take the extension back.
void expect_newest_schema(const Book& book) {
  if (!book.published || !is_extension(book.published->schema(), book.master.public_key().schema())) return;
  throw api::named(
      book.master.state().origin,
      DetailedError(Cause::request, "is retired: the public key has a later extension of its schema",
                    Reason::retired_master_key));
}

}  // namespace

std::set<Serial> all_revoked(const Book& book) {
  std::set<Serial> serials = book.history().revoked;
  serials.insert(book.adopted.begin(), book.adopted.end());
  return serials;
}

PublicKey published_key(const Book& book, const SecretKey& master) {
  return key_revoking(master, all_revoked(book), current_revision(book));
}

void enter_adopted(Book& book) {
  const std::vector<Serial> missing = missing_from(book.history().revoked, book.adopted);
  const std::uint32_t revision = current_revision(book);
  if (!missing.empty() || revision != book.history().revision) book.append(event::revoke(missing, revision));
}

}  // namespace authority

std::vector<std::uint32_t> revoked_serials(const PublicKey& key) {
  const keypolicy::Revocations* revocations = authority::revocations_of(key);
  return revocations == nullptr ? std::vector<std::uint32_t>{} : revocations->serials;
}

std::size_t holder_wires(const PublicKey& key) {
  const keypolicy::Revocations* revocations = authority::revocations_of(key);
  return revocations == nullptr ? 0 : revocations->wires;
}

PublicKey Ledger::public_key() const {
  const std::lock_guard held(*book_);
  book_->expect_current();
  return authority::published_key(*book_, book_->master);
}

void Ledger::adopt(Context& context, const PublicKey& published) {
  const std::lock_guard held(*book_);
  api::about(published.state().origin,
             [&] { published.state().label.expect_from(book_->master.state().label); });
  const keypolicy::Revocations* revocations = authority::revocations_of(published);
  if (revocations == nullptr) return;
  const std::set listed(revocations->serials.begin(), revocations->serials.end());
  if (!std::ranges::includes(authority::all_revoked(*book_), listed)) {
    context.engine().warn(api::named(
        book_->name(),
        DetailedError(Cause::request,
                      "the public key revokes keys that the ledger does not, so the ledger seems to come "
                      "from a backup. They stay revoked, but it may have forgotten other keys",
                      Reason::restored_ledger)));
  }
  book_->published = published;
  book_->adopted.insert(listed.begin(), listed.end());
  book_->adopted_revision = std::max(book_->adopted_revision, revocations->revision);
}

PublicKey Ledger::revoke(const std::vector<std::uint32_t>& serials) {
  const std::lock_guard held(*book_);
  book_->expect_current();
  authority::expect_newest_schema(*book_);
  authority::enter_adopted(*book_);
  const authority::History& history = book_->history();
  for (const std::uint32_t serial : serials) {
    if (serial >= book_->free_serial())
      refuse("the ledger has no key with the serial " + std::to_string(serial), Reason::unknown_holder);
  }
  const std::vector added = authority::missing_from(history.revoked, {serials.begin(), serials.end()});
  if (added.empty()) return public_key();

  // The key is made first, so that the ledger never holds a list that is too long to publish.
  std::set all = history.revoked;
  all.insert(added.begin(), added.end());
  const std::uint32_t revision = authority::revision_after(history.revision);
  PublicKey key = authority::key_revoking(book_->master, all, revision);
  book_->append(authority::event::revoke(added, revision));
  return key;
}

}  // namespace latcrypt
