#include <algorithm>

#include <fmt/core.h>
#include "policy/schema.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

void require_unchanged(const Attribute& attribute, bool holds, const std::string& change) {
  if (holds) return;
  refuse_attribute(
      attribute.name,
      "the new schema " + change +
          "; an extension can only add values at the end of an enum or set, within its capacity");
}

void check_values(const Attribute& old, const Attribute& next) {
  const std::vector<std::string>& before = old.values.list();
  const std::vector<std::string>& after = next.values.list();
  const auto [was, is] = std::ranges::mismatch(before, after);
  if (was != before.end()) {
    require_unchanged(old, is != after.end(), "drops the value " + shown(*was) + " of " + old.name);
    require_unchanged(old, false,
                      "has the value " + shown(*is) + " of " + old.name + " in the place of " + shown(*was));
  }
  require_unchanged(
      old, after.size() <= old.capacity,
      fmt::format("gives {} {} values, but it has room for {}", old.name, after.size(), old.capacity));
  require_unchanged(old, next.capacity == old.capacity,
                    fmt::format("changes the capacity of {}, which is {}", old.name, old.capacity));
}

void check_attribute(const Attribute& old, const Attribute& next) {
  require_unchanged(old, next.name == old.name,
                    "has the attribute " + shown(next.name) + " in the place of " + shown(old.name));
  require_unchanged(old, next.type == old.type, "changes the type of " + old.name);
  check_values(old, next);
  require_unchanged(old, !old.scale || next.scale->range() == old.scale->range(),
                    "changes the range or step of " + old.name);
  require_unchanged(old, next.round_down == old.round_down, "changes the rounding of " + old.name);
  require_unchanged(old, next.required == old.required, "changes whether " + old.name + " is required");
  require_unchanged(old, next.default_codes == old.default_codes, "changes the default of " + old.name);
}

}  // namespace

void Schema::check_extension(const Schema& next) const {
  const std::size_t common = std::min(attributes_.size(), next.attributes_.size());
  for (std::size_t i = 0; i < common; ++i) check_attribute(attributes_[i], next.attributes_[i]);
  if (common < attributes_.size())
    require_unchanged(attributes_[common], false, "drops the attribute " + shown(attributes_[common].name));
  if (common < next.attributes_.size())
    require_unchanged(next.attributes_[common], false,
                      "adds the attribute " + shown(next.attributes_[common].name));
}

}  // namespace latcrypt::policy
