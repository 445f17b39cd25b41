#include <algorithm>

#include "policy/schema.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

void require_unchanged(bool holds, const std::string& change) {
  if (holds) return;
  refuse("the new schema " + change +
         "; an extension can only add values at the end of an enum or set, within " + "its capacity");
}

void check_values(const Attribute& old, const Attribute& next) {
  const std::vector<std::string>& before = old.values.list();
  const std::vector<std::string>& after = next.values.list();
  const auto [was, is] = std::ranges::mismatch(before, after);
  if (was != before.end()) {
    require_unchanged(is != after.end(), "drops the value " + shown(*was) + " of " + old.name);
    require_unchanged(false,
                      "has the value " + shown(*is) + " of " + old.name + " in the place of " + shown(*was));
  }
  const std::string capacity = std::to_string(old.capacity);
  require_unchanged(after.size() <= old.capacity, "gives " + old.name + " " + std::to_string(after.size()) +
                                                      " values, but it has room for " + capacity);
  require_unchanged(next.capacity == old.capacity,
                    "changes the capacity of " + old.name + ", which is " + capacity);
}

void check_attribute(const Attribute& old, const Attribute& next) {
  require_unchanged(next.name == old.name,
                    "has the attribute " + shown(next.name) + " in the place of " + shown(old.name));
  require_unchanged(next.type == old.type, "changes the type of " + old.name);
  check_values(old, next);
  require_unchanged(!old.scale || next.scale->range() == old.scale->range(),
                    "changes the range or step of " + old.name);
  require_unchanged(next.round_down == old.round_down, "changes the rounding of " + old.name);
  require_unchanged(next.required == old.required, "changes whether " + old.name + " is required");
  require_unchanged(next.default_codes == old.default_codes, "changes the default of " + old.name);
}

}  // namespace

void Schema::check_extension(const Schema& next) const {
  const std::size_t common = std::min(attributes_.size(), next.attributes_.size());
  for (std::size_t i = 0; i < common; ++i) check_attribute(attributes_[i], next.attributes_[i]);
  if (common < attributes_.size())
    require_unchanged(false, "drops the attribute " + shown(attributes_[common].name));
  if (common < next.attributes_.size())
    require_unchanged(false, "adds the attribute " + shown(next.attributes_[common].name));
}

}  // namespace latcrypt::policy
