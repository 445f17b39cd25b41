#pragma once

#include <cstddef>
#include <set>

#include "policy/schema.hpp"

namespace latcrypt::pubsub {

/// Stops a publisher whose attributes are too fine for envelopes to be reused.
class EnvelopeBudget {
 public:
  EnvelopeBudget(const policy::Schema& schema, std::size_t envelope_bytes)
      : schema_(schema), envelope_bytes_(envelope_bytes) {}

  /// Counts one envelope. Past 256 MB it throws Cause::request, naming the attributes that vary most.
  void spend(const policy::WireValues& values);
  [[nodiscard]] bool has_seen(const policy::WireValues& values) const { return seen_.contains(values); }
  void renew();

 private:
  [[nodiscard]] std::string describe_variety() const;

  const policy::Schema& schema_;
  std::size_t envelope_bytes_;
  std::size_t envelopes_ = 0;
  std::set<policy::WireValues> seen_;
};

}  // namespace latcrypt::pubsub
