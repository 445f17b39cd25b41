#pragma once

#include <cstddef>
#include <set>

#include "keypolicy/construction.hpp"
#include "policy/schema.hpp"

namespace latcrypt::pubsub {

/// Stops a publisher whose attributes are too fine for envelopes to be reused.
class EnvelopeBudget {
 public:
  EnvelopeBudget(const policy::Schema& schema, const keypolicy::PublicPart& key)
      : schema_(schema), key_(key) {}

  /// Counts one envelope. Past 256 MB it throws Cause::request, naming the attributes that vary most.
  void spend(const keypolicy::Record& record);
  [[nodiscard]] bool has_seen(const keypolicy::Record& record) const { return seen_.contains(record); }
  void renew();

 private:
  const policy::Schema& schema_;
  const keypolicy::PublicPart& key_;
  std::size_t bytes_ = 0;
  std::size_t envelopes_ = 0;
  std::set<keypolicy::Record> seen_;
};

}  // namespace latcrypt::pubsub
