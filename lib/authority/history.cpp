#include "authority/history.hpp"

#include <array>
#include <ctime>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "file/fields.hpp"
#include "file/header.hpp"
#include "latcrypt/ledger.hpp"
#include "latcrypt/printable.hpp"

namespace latcrypt::authority {
namespace {

using Json = nlohmann::ordered_json;

constexpr unsigned kLedgerFormat = 1;
constexpr int kDeepestEvent = 8;

// The library copies a tree by recursion, so a deep one is dropped as it is read.
Json parse_event(std::string_view line) {
  const auto is_shallow = [](int depth, Json::parse_event_t, const Json&) { return depth <= kDeepestEvent; };
  return Json::parse(line, is_shallow, /*allow_exceptions=*/false);
}

std::uint32_t number_in(const Json& value) {
  if (!value.is_number_unsigned() || value.get<std::uint64_t>() > UINT32_MAX) file::malformed();
  return value.get<std::uint32_t>();
}

Entry entry_in(const Json& json) {
  Entry entry{{number_in(json.at("serial")), json.value("holder", ""), json.at("issued").get<std::string>()},
              {}};
  Rights& rights = entry.rights;
  if (json.contains("policy")) {
    rights.policy = json["policy"].get<std::string>();
  } else if (json.contains("attributes")) {
    rights.attributes = json["attributes"].get<std::vector<std::string>>();
  } else {
    rights.identity = json.at("identity").get<std::string>();
  }
  if (!entry.issue.is_well_formed()) file::malformed();
  return entry;
}

void use_up(History& history, Serial serial) {
  history.next_serial = std::max(history.next_serial, std::uint64_t{serial} + 1);
}

void apply_event(History& history, const Json& json) {
  const auto kind = json.at("event").get<std::string>();
  if (history.moved_to || history.started == (kind == "start")) file::malformed();
  if (kind == "start") {
    if (number_in(json.at("format")) != kLedgerFormat) file::needs_newer_release("this ledger's format");
    history.started = true;
  } else if (kind == "issue") {
    Entry entry = entry_in(json);
    if (entry.issue.serial < history.next_serial) file::malformed();
    use_up(history, entry.issue.serial);
    history.entries.push_back(std::move(entry));
  } else if (kind == "revoke") {
    if (!json.at("serials").is_array()) file::malformed();
    for (const Json& serial : json["serials"])
      use_up(history, *history.revoked.insert(number_in(serial)).first);
    history.revision = std::max(history.revision, number_in(json.at("revision")));
  } else if (kind == "skip") {
    use_up(history, number_in(json.at("serial")));
  } else if (kind == "extend") {
    history.extensions.emplace(json.at("from").get<std::string>(), json.at("to").get<std::string>());
  } else if (kind == "move") {
    history.moved_to = json.at("to").get<std::string>();
  } else {
    file::needs_newer_release("the ledger's event " + shown(kind));
  }
}

// Only a path can hold bytes that are not UTF-8, and it is there for people.
std::string line_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace

void History::apply(std::string_view line) {
  try {
    apply_event(*this, parse_event(line));
  } catch (const Json::exception&) {
    file::malformed();
  }
}

// The id keeps two ledgers that are started in one second from passing for copies of each other.
std::string event::start(const api::Label& master) {
  std::array<std::uint8_t, 16> id{};
  fill_random(id);
  return line_of({{"event", "start"},
                  {"kind", "latcrypt-ledger"},
                  {"format", kLedgerFormat},
                  {"scheme", master.scheme},
                  {"authority", to_hex(master.authority.value())},
                  {"id", to_hex(id)},
                  {"time", current_time()}});
}

std::string event::issue(const Entry& entry) {
  Json json = {{"event", "issue"}, {"serial", entry.issue.serial}};
  if (!entry.issue.holder.empty()) json["holder"] = entry.issue.holder;
  json["issued"] = entry.issue.issued;
  if (entry.rights.policy) json["policy"] = *entry.rights.policy;
  if (entry.rights.attributes) json["attributes"] = *entry.rights.attributes;
  if (entry.rights.identity) json["identity"] = *entry.rights.identity;
  return line_of(json);
}

std::string event::revoke(const std::vector<Serial>& serials, std::uint32_t revision) {
  return line_of(
      {{"event", "revoke"}, {"serials", serials}, {"revision", revision}, {"time", current_time()}});
}

std::string event::skip(Serial serial) {
  return line_of({{"event", "skip"}, {"serial", serial}, {"time", current_time()}});
}

std::string event::extend(const std::string& from, const std::string& to) {
  return line_of({{"event", "extend"}, {"from", from}, {"to", to}, {"time", current_time()}});
}

std::string event::move(const std::string& path) {
  return line_of({{"event", "move"}, {"to", path}, {"time", current_time()}});
}

std::optional<std::string> authority_named_by(std::string_view line) {
  const Json json = parse_event(line);
  if (!json.contains("authority") || !json["authority"].is_string()) return std::nullopt;
  return json["authority"].get<std::string>();
}

std::string current_time() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  gmtime_r(&now, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

}  // namespace latcrypt::authority

namespace latcrypt {

std::uint32_t IssuedKey::serial() const { return state().issue.serial; }
const std::string& IssuedKey::holder() const { return state().issue.holder; }
const std::string& IssuedKey::issued() const { return state().issue.issued; }
bool IssuedKey::revoked() const { return state().revoked; }

std::string IssuedKey::policy() const {
  const authority::Rights& rights = state().rights;
  return rights.attributes ? join(*rights.attributes, ", ")
                           : rights.policy.value_or(rights.identity.value_or(""));
}

std::string IssuedKey::json() const {
  using authority::Json;
  const Json json = {{"serial", serial()},
                     {"holder", holder().empty() ? Json() : Json(holder())},
                     {"policy", policy()},
                     {"issued", issued()},
                     {"revoked", revoked()}};
  return json.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

}  // namespace latcrypt
