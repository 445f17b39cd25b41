#include <algorithm>

#include "files/output.hpp"
#include "latcrypt/printable.hpp"
#include "options/ledger_flags.hpp"

namespace latcrypt::cli {
namespace {

constexpr const char* kExamples = R"(
latcrypt setup kpabe-compact --attributes hr,legal -o org
latcrypt keygen -k org.key --holder ana --policy 'legal or hr' -o ana.key
latcrypt keys -k org.key
latcrypt keys -k org.key --holder ana --json
)";

std::string as_json(const std::vector<IssuedKey>& keys) {
  std::string text = "[";
  for (const IssuedKey& key : keys) text += (&key == keys.data() ? "\n  " : ",\n  ") + key.json();
  return text + (keys.empty() ? "]\n" : "\n]\n");
}

std::size_t characters_in(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
}

std::string cell(std::string_view text, std::size_t width) {
  return std::string(text).append(width - std::min(width, characters_in(text)) + 2, ' ');
}

// One long name must not push every row's policy off the screen.
std::string as_table(const std::vector<IssuedKey>& keys) {
  constexpr std::size_t kWidestHolder = 40;
  std::size_t width = characters_in("holder");
  for (const IssuedKey& key : keys) width = std::clamp(characters_in(key.holder()), width, kWidestHolder);
  const auto row = [&](std::string_view serial, std::string_view holder, std::string_view issued,
                       std::string_view state, std::string_view policy) {
    return cell(serial, 6) + cell(printable(holder), width) + cell(issued, 20) + cell(state, 7) +
           printable(policy) + "\n";
  };
  std::string text = row("serial", "holder", "issued", "state", "policy");
  for (const IssuedKey& key : keys) {
    text += row(std::to_string(key.serial()), key.holder().empty() ? "-" : key.holder(), key.issued(),
                key.revoked() ? "revoked" : "active", key.policy());
  }
  return text;
}

void run(Session& session) {
  const Arguments& args = session.args();
  const Ledger ledger = open_ledger(session, session.secret_key());
  warn_if_unpublished(session, ledger);
  std::vector<IssuedKey> keys = ledger.keys();
  if (args.has(kHolder)) {
    const std::vector<std::uint32_t> own = ledger.serials_of(session.context(), args.value(kHolder));
    std::erase_if(keys, [&](const IssuedKey& key) { return !std::ranges::binary_search(own, key.serial()); });
  }
  Output out(session, Content::plain);
  out.write(bytes_of(args.has(kJson) ? as_json(keys) : as_table(keys)));
  out.commit();
}

}  // namespace

Command keys_command() {
  return {.name = "keys",
          .summary = "List the keys that a master key has issued",
          .flags = {kKey.with_help("The master key"), kHolder.with_help("List only this holder's keys"),
                    kLedger, kPublished, kJson, kOutput, kPassphraseFile},
          .examples = kExamples,
          .run = run};
}

}  // namespace latcrypt::cli
