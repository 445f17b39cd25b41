#include "latcrypt/ledger.hpp"

#include <filesystem>
#include <fstream>

#include "authority/request.hpp"
#include "authority/revocations.hpp"
#include "base/text.hpp"
#include "core/policy.hpp"
#include "core/reading.hpp"
#include "keypolicy/parts.hpp"
#include "latcrypt/cpabe.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt {

bool Ledger::is_possible(std::string_view scheme) {
  return scheme == "cpabe" || scheme == "ibe" || keypolicy::construction_named(scheme) != nullptr;
}

bool Ledger::is_required(std::string_view scheme) { return scheme == "kpabe-compact"; }

// Other programs' files are called NAME.ledger too. One that is empty or cannot be read may be ours.
bool Ledger::is_at(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(std::size_t{64} << 10U, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  std::erase(start, '\0');
  return trim(start).empty() || start.find("latcrypt-ledger") != std::string::npos ||
         start.find(R"("mac")") != std::string::npos;
}

Ledger Ledger::start(const SecretKey& master) {
  authority::expect_master(master);
  if (is_required(master.scheme()) && !master.state().origin.empty()) {
    refuse(api::named(master.state().origin, "a second ledger would give two keys one serial"),
           Reason::missing_ledger);
  }
  return Ledger(std::make_shared<authority::Book>(master, ""));
}

Ledger Ledger::open(Context& context, const SecretKey& master, const std::string& path) {
  authority::expect_master(master);
  if (path.empty()) refuse("the ledger's file name is empty");
  const auto book = std::make_shared<authority::Book>(master, path);
  const std::lock_guard held(*book);
  if (book->is_torn()) {
    context.engine().warn(
        api::named(book->name(),
                   DetailedError(Cause::damaged,
                                 "the last line is unfinished, and is left out. A crash does that, and loses "
                                 "nothing; but if the file was cut, it has forgotten keys",
                                 Reason::restored_ledger)));
  }
  return Ledger(book);
}

void Ledger::move_to(const std::string& path, bool overwrite) {
  const std::lock_guard held(*book_);
  book_->move_to(path, overwrite);
}

void Ledger::lock() const { book_->lock(); }
void Ledger::unlock() const { book_->unlock(); }

SecretKey Ledger::master_key() const {
  const std::lock_guard held(*book_);
  return book_->master;
}

std::vector<IssuedKey> Ledger::keys() const {
  const std::lock_guard held(*book_);
  book_->expect_unmoved();
  const std::set revoked = authority::all_revoked(*book_);
  std::vector<IssuedKey> keys;
  for (authority::Entry entry : book_->history().entries) {
    entry.revoked = revoked.contains(entry.issue.serial);
    keys.emplace_back(std::make_shared<authority::Entry>(std::move(entry)));
  }
  return keys;
}

std::vector<std::uint32_t> Ledger::serials_of(Context& context, std::string_view holder) const {
  const std::lock_guard held(*book_);
  book_->expect_unmoved();
  const std::string name = authority::holder_name(holder);
  const std::string folded = ascii_lower(name);
  std::vector<std::uint32_t> serials;
  std::string twin;
  for (const authority::Entry& entry : book_->history().entries) {
    if (entry.issue.holder == name) {
      serials.push_back(entry.issue.serial);
    } else if (ascii_lower(entry.issue.holder) == folded) {
      twin = entry.issue.holder;
    }
  }
  if (serials.empty()) {
    refuse("the ledger has no key of " + shown(name) + (twin.empty() ? "" : ", but one of " + shown(twin)),
           Reason::unknown_holder);
  }
  if (!twin.empty())
    context.engine().log(LogLevel::warning, shown(twin) + " counts as another holder than " + shown(name));
  return serials;
}

SecretKey Ledger::issue(Context& context, const KeyRequest& request) {
  const std::lock_guard held(*book_);
  book_->expect_current();
  authority::enter_adopted(*book_);
  if (book_->free_serial() > UINT32_MAX) refuse("the ledger has no serial left; rotate the authority");
  const api::Issue issue{static_cast<std::uint32_t>(book_->free_serial()), request.state().holder,
                         authority::current_time()};
  authority::NewKey made = authority::make_key(context, book_->master, request.state(), issue);
  book_->append(authority::event::issue({issue, std::move(made.rights)}));
  return made.key;
}

KeyPair Ledger::extend(const Schema& schema) {
  const std::lock_guard held(*book_);
  const SecretKey master = book_->master;
  // Under the other schemes, keys may be out that the ledger never saw.
  const bool none_is_out =
      is_required(master.scheme()) && book_->free_serial() == 0 && book_->adopted.empty();
  const SecretKey next = master.scheme() == "cpabe"
                             ? cpabe::extend(master, schema).secret_key
                             : keypolicy::master_part(master).extend(schema).secret_key;
  const std::string from = master.public_key().fingerprint();
  const std::string to = next.public_key().fingerprint();
  const auto& extensions = book_->history().extensions;
  const bool is_repeated = extensions.contains(from) ? extensions.at(from) == to : from == to;

  if (!is_repeated) book_->expect_current();
  if (!book_->history().moved_to) authority::enter_adopted(*book_);
  if (!is_repeated) {
    if (!none_is_out) api::refuse_new_restriction(master.public_key().schema(), schema);
    book_->append(authority::event::extend(from, to));
  }
  book_->master = next;
  return {authority::published_key(*book_, next), next};
}

}  // namespace latcrypt
