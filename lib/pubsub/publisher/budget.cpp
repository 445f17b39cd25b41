#include "pubsub/publisher/budget.hpp"

#include <algorithm>
#include <map>

#include "latcrypt/reason.hpp"
#include "policy/text.hpp"

namespace latcrypt::pubsub {
namespace {

constexpr std::size_t kBudgetBytes = 256'000'000;
constexpr std::size_t kMostNamed = 3;

}  // namespace

void EnvelopeBudget::spend(const policy::WireValues& values) {
  seen_.insert(values);
  if (++envelopes_ * envelope_bytes_ <= kBudgetBytes) return;
  const bool are_reused = 2 * seen_.size() > envelopes_;
  throw DetailedError(Cause::request,
                      "this takes over 256 MB of envelopes (" + std::to_string(envelopes_) + " of " +
                          std::to_string(envelope_bytes_ / 1000) + " kB so far), because " +
                          (are_reused ? describe_variety() : "they are not reused"),
                      are_reused ? Reason::too_many_envelopes : Reason::envelopes_not_reused);
}

void EnvelopeBudget::renew() {
  envelopes_ = 0;
  seen_.clear();
}

std::string EnvelopeBudget::describe_variety() const {
  std::multimap<std::size_t, const policy::Attribute*, std::greater<>> by_variety;
  for (const policy::Attribute& attribute : schema_.attributes()) {
    std::set<policy::Codes> codes;
    for (const policy::WireValues& values : seen_) codes.insert(attribute.load(values));
    by_variety.emplace(codes.size(), &attribute);
  }
  std::vector<std::string> named;
  for (const auto& [variety, attribute] : by_variety) {
    if (named.empty() || (variety > 1 && named.size() < kMostNamed))
      named.push_back(policy::shown(attribute->name) + " has " + std::to_string(variety) + " values");
  }
  const policy::Attribute& finest = *by_variety.begin()->second;
  const std::string name = policy::shown(finest.name);
  const std::string causes = policy::join(named, ", ");
  if (!finest.scale) return causes + "; use a schema in which " + name + " has fewer values or is left out";
  return causes + "; give " + name + " a wider step in the schema" +
         (finest.round_down ? "" : R"( with "round": "down")");
}

}  // namespace latcrypt::pubsub
