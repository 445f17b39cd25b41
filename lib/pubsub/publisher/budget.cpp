#include "pubsub/publisher/budget.hpp"

#include "keypolicy/variety.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::pubsub {
namespace {

constexpr std::size_t kBudgetBytes = 256'000'000;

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
                          (are_reused ? keypolicy::describe_variety(schema_, seen_) : "they are not reused"),
                      are_reused ? Reason::too_many_envelopes : Reason::envelopes_not_reused);
}

void EnvelopeBudget::renew() {
  envelopes_ = 0;
  bytes_ = 0;
  seen_.clear();
}

}  // namespace latcrypt::pubsub
