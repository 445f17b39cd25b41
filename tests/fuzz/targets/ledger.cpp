#include <sstream>

#include "authority/ledger_text.hpp"
#include "fuzz/targets/target.hpp"

namespace latcrypt::fuzz {
namespace {

const SecretKey& ledger_master() {
  static const auto master = load<SecretKey>(test_file("frozen/ledger/org.key"));
  return master;
}

// A fuzzer finds no MAC, so for an odd first byte each line is given the right one.
std::string with_fresh_macs(std::string_view text) {
  authority::Chain chain(ledger_master());
  std::istringstream lines{std::string(text)};
  std::string sealed;
  for (std::string line; std::getline(lines, line);)
    sealed += chain.seal(line.substr(0, line.rfind(R"(,"mac")")) + "}");
  return sealed;
}

Inputs ledger_seeds() {
  const std::string& own = test_file("frozen/ledger/org.ledger");
  return {"0" + own,
          "0\xEF\xBB\xBF" + test::replaced(own, "\n", "\r\n"),
          "1" + own,
          "1" + test_file("frozen/ledger/retired.ledger"),
          "1" + test_file("frozen/ledger/cpabe.ledger"),
          "1" + test_file("frozen/ledger/ibe.ledger")};
}

void run_ledger(std::string_view input) {
  const bool is_sealed_afresh = take_byte(input) % 2 == 1;
  const std::string text = is_sealed_afresh ? with_fresh_macs(input) : std::string(input);
  Trickle source(text);
  const auto ledger = authority::LedgerText::read(ledger_master(), source);
  ensure(is_sealed_afresh || test_file("frozen/ledger/org.ledger").starts_with(ledger.lines),
         "only the master key adds to a ledger");
  ensure(ledger.is_torn == (ledger.sound_bytes < text.size()), "only a torn line is left out");

  std::uint64_t free = 0;
  for (const authority::Entry& entry : ledger.history.entries) {
    ensure(entry.issue.serial >= free, "no serial is issued twice");
    free = std::uint64_t{entry.issue.serial} + 1;
    ensure(IssuedKey(std::make_shared<authority::Entry>(entry)).json().find('\n') == std::string::npos,
           "an entry is one line");
  }
  const auto& revoked = ledger.history.revoked;
  ensure(ledger.history.next_serial >= free &&
             (revoked.empty() || ledger.history.next_serial > *revoked.rbegin()),
         "the next serial is free");
}

}  // namespace

Target ledger_target() { return {"ledger", ledger_seeds, run_ledger}; }

}  // namespace latcrypt::fuzz
