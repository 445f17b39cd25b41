#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/issue.hpp"
#include "core/label.hpp"
#include "keypolicy/construction.hpp"

namespace latcrypt::authority {

using keypolicy::Serial;

/// A key has one of these three, by its scheme.
struct Rights {
  std::optional<std::string> policy{};
  std::optional<std::vector<std::string>> attributes{};
  std::optional<std::string> identity{};
};

struct Entry {
  api::Issue issue;
  Rights rights;
  bool revoked = false;
};

/// What the events of a ledger add up to.
struct History {
  std::vector<Entry> entries;
  /// A ledger from a backup may learn of revoked serials for which it has no entry.
  std::set<Serial> revoked;
  std::uint32_t revision = 0;
  /// Every serial from this one on is free.
  std::uint64_t next_serial = 0;
  /// This leads from the fingerprint of each retired master key to that of its successor.
  std::map<std::string, std::string> extensions;
  std::optional<std::string> moved_to;
  bool started = false;

  /// Takes a line whose MAC is right. Throws Cause::damaged if it is no event that may come next.
  void apply(std::string_view line);
};

/// Each of these returns a JSON object, on one line.
namespace event {

std::string start(const api::Label& master);
std::string issue(const Entry& entry);
std::string revoke(const std::vector<Serial>& serials, std::uint32_t revision);
std::string skip(Serial serial);
std::string extend(const std::string& from, const std::string& to);
std::string move(const std::string& path);

}  // namespace event

/// Returns the authority that a first line names, in hexadecimal, or nothing if it is no such line.
std::optional<std::string> authority_named_by(std::string_view line);
/// Returns the time as Issue holds it.
std::string current_time();

}  // namespace latcrypt::authority
