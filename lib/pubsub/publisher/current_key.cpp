#include "pubsub/publisher/current_key.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <optional>

#include "core/reading.hpp"
#include "keypolicy/parts.hpp"
#include "latcrypt/file.hpp"
#include "latcrypt/printable.hpp"

namespace latcrypt::pubsub {

bool CurrentKey::update(const PublicKey& next) {
  api::about(next.state().origin, [&] {
    if (next.scheme() != key_.scheme() || next.state().label.authority != key_.state().label.authority)
      throw Error(Cause::authority, "the public key is now another authority's; start publishing again");
  });
  const keypolicy::PublicPart& part = keypolicy::public_part(key_);
  const keypolicy::Revocations* known = part.revocations();
  const keypolicy::Revocations* listed = keypolicy::public_part(next).revocations();
  if (known == nullptr || listed == nullptr || std::ranges::includes(known->serials, listed->serials))
    return false;

  std::vector<keypolicy::Serial> all;
  std::ranges::set_union(known->serials, listed->serials, std::back_inserter(all));
  engine_.log(LogLevel::detail,
              "new envelopes, for revision " + std::to_string(listed->revision) + " of the public key");
  key_ = part.with_revocations(std::max(known->revision, listed->revision), all);
  return true;
}

void CurrentKey::follow(std::string path) {
  if (keypolicy::public_part(key_).revocations() == nullptr) return;
  path_ = std::move(path);
  looked_ = {};
}

// A file may be unreadable only because it is being copied, so that stops nothing.
bool CurrentKey::poll(std::chrono::system_clock::time_point now) {
  constexpr std::chrono::milliseconds kInterval(200);
  if (path_.empty() || (now >= looked_ && now - looked_ < kInterval)) return false;
  std::optional<PublicKey> next;
  Stamp seen{};
  try {
    seen = stamp();
    if (seen != read_) next = PublicKey::load(FileSource(path_));
  } catch (const Error& error) {
    if (std::exchange(warned_, true)) {
      looked_ = now;
    } else {
      engine_.log(LogLevel::warning,
                  error.what() + std::string("; no new revocation applies until it can be read"));
    }
    return false;
  }
  const bool is_newer = next && update(*next);
  read_ = seen;
  looked_ = now;
  warned_ = false;
  return is_newer;
}

CurrentKey::Stamp CurrentKey::stamp() const {
  struct stat status {};
  if (stat(path_.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
    throw Error(Cause::system, printable(path_) + ": the public key is no longer there");
  return {status.st_dev, status.st_ino, static_cast<std::uint64_t>(status.st_size),
          static_cast<std::uint64_t>(status.st_ctim.tv_sec),
          static_cast<std::uint64_t>(status.st_ctim.tv_nsec)};
}

}  // namespace latcrypt::pubsub
