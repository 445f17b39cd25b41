#include "pubsub/publisher/budget.hpp"

#include <algorithm>
#include <map>

#include "policy/text.hpp"

namespace latcrypt::pubsub {
namespace {

constexpr std::size_t kBudgetBytes = 256'000'000;
constexpr std::size_t kMostNamed = 3;

}  // namespace

void EnvelopeBudget::spend(const policy::WireValues& values) {
  seen_.insert(values);
  if (++envelopes_ * envelope_bytes_ <= kBudgetBytes) return;
  policy::refuse("this takes over 256 MB of envelopes (" + std::to_string(envelopes_) + " of " +
                 std::to_string(envelope_bytes_ / 1000) + " kB so far), because " + cause() +
                 ", or add --force");
}

void EnvelopeBudget::renew() {
  envelopes_ = 0;
  seen_.clear();
}

std::string EnvelopeBudget::cause() const {
  if (2 * seen_.size() <= envelopes_) return "they are not reused; raise --envelope-seconds";
  std::multimap<std::size_t, std::string, std::greater<>> by_variety;
  for (const policy::Attribute& attribute : schema_.attributes()) {
    std::set<policy::Codes> codes;
    for (const policy::WireValues& values : seen_) codes.insert(attribute.load(values));
    if (codes.size() > 1) by_variety.emplace(codes.size(), attribute.name);
  }
  std::vector<std::string> named;
  for (const auto& [variety, name] : by_variety) {
    if (named.size() < kMostNamed)
      named.push_back(policy::shown(name) + " has " + std::to_string(variety) + " values");
  }
  return policy::join(named, ", ") + R"(; give the schema wider steps with "round": "down")";
}

}  // namespace latcrypt::pubsub
