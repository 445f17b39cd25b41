#include "pubsub/publisher/budget.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::pubsub {
namespace {

constexpr std::size_t kBudgetBytes = 256'000'000;
constexpr std::size_t kMostNamed = 3;

}  // namespace

void EnvelopeBudget::spend(const keypolicy::Record& record) {
  seen_.insert(record);
  ++envelopes_;
  bytes_ += key_.ciphertext_bytes(record);
  if (bytes_ <= kBudgetBytes) return;
  const bool are_reused = 2 * seen_.size() > envelopes_;
  throw DetailedError(Cause::request,
                      "this takes over 256 MB of envelopes (" + std::to_string(envelopes_) + " of " +
                          std::to_string(bytes_ / envelopes_ / 1000) + " kB so far), because " +
                          (are_reused ? describe_variety() : "they are not reused"),
                      are_reused ? Reason::too_many_envelopes : Reason::envelopes_not_reused);
}

void EnvelopeBudget::renew() {
  envelopes_ = 0;
  bytes_ = 0;
  seen_.clear();
}

std::string EnvelopeBudget::describe_variety() const {
  std::multimap<std::size_t, const policy::Attribute*, std::greater<>> by_variety;
  for (const policy::Attribute& attribute : schema_.attributes()) {
    const auto index = static_cast<std::size_t>(&attribute - schema_.attributes().data());
    std::set<std::pair<policy::Codes, std::vector<policy::Text>>> distinct;
    for (const keypolicy::Record& record : seen_) {
      std::vector<policy::Text> texts = record.texts;
      std::erase_if(texts, [&](const policy::Text& text) { return text.attribute != index; });
      distinct.emplace(attribute.bits() == 0 ? policy::Codes() : attribute.load(record.wires),
                       std::move(texts));
    }
    by_variety.emplace(distinct.size(), &attribute);
  }
  std::vector<std::string> named;
  for (const auto& [variety, attribute] : by_variety) {
    if (named.empty() || (variety > 1 && named.size() < kMostNamed))
      named.push_back(shown(attribute->name) + " has " + std::to_string(variety) + " values");
  }
  const policy::Attribute& finest = *by_variety.begin()->second;
  const std::string name = shown(finest.name);
  const std::string causes = join(named, ", ");
  if (!finest.scale) return causes + "; use a schema in which " + name + " has fewer values or is left out";
  return causes + "; give " + name + " a wider step in the schema" +
         (finest.round_down ? "" : R"( with "round": "down")");
}

}  // namespace latcrypt::pubsub
