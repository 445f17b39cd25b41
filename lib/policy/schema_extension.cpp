#include <algorithm>
#include <utility>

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
          "; an extension can only add values at the end of an enum or set, within its capacity, and under "
          "kpabe-compact attributes at the end of the schema");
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
  require_unchanged(old, next.optional == old.optional, "changes whether " + old.name + " is optional");
  require_unchanged(old, next.ordered || !old.ordered, "takes the order from the values of " + old.name);
  require_unchanged(old, next.order == old.order || old.order == DateOrder::unknown,
                    "changes the order of day and month in " + old.name);
  require_unchanged(old, next.restricted || !old.restricted, "lifts the restriction on " + old.name);
  require_unchanged(old, next.required == old.required, "changes whether " + old.name + " is required");
  require_unchanged(old, next.default_value == old.default_value, "changes the default of " + old.name);
}

void check_kept(const std::vector<Attribute>& old, const std::vector<Attribute>& next) {
  for (std::size_t i = 0; i < old.size(); ++i) {
    require_unchanged(old[i], i < next.size(), "drops the attribute " + shown(old[i].name));
    check_attribute(old[i], next[i]);
  }
}

}  // namespace

void Schema::check_extension(const Schema& next) const {
  check_kept(attributes_, next.attributes_);
  for (std::size_t i = 0; i < next.attributes_.size(); ++i) {
    const Attribute& attribute = next.attributes_[i];
    require_unchanged(attribute, i < attributes_.size(), "adds the attribute " + shown(attribute.name));
    require_unchanged(attribute, attribute.new_wire == attributes_[i].new_wire,
                      "changes \"new_wire\" of " + attribute.name);
  }
}

Schema Schema::appended(const Schema& next) const {
  check_kept(attributes_, next.attributes_);
  Schema result;
  for (std::size_t i = 0; i < next.attributes_.size(); ++i) {
    Attribute attribute = next.attributes_[i];
    if (i < attributes_.size()) {
      require_unchanged(attribute, attributes_[i].new_wire || !attribute.new_wire,
                        "changes \"new_wire\" of " + attribute.name);
      attribute.new_wire = attributes_[i].new_wire;
    } else if (result.bits_ == bits_ && !attribute.is_text()) {
      // Older records have zeros in the last wire's padding, which must not pass for this attribute's value.
      attribute.new_wire = true;
    }
    result.add(std::move(attribute));
  }
  result.check_whole();
  return result;
}

std::optional<std::string> Schema::newly_restricted(const Schema& next) const {
  for (std::size_t i = 0; i < next.attributes_.size(); ++i) {
    if (next.attributes_[i].restricted && (i >= attributes_.size() || !attributes_[i].restricted))
      return next.attributes_[i].name;
  }
  return std::nullopt;
}

}  // namespace latcrypt::policy
