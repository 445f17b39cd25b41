#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/engine.hpp"
#include "core/policy.hpp"
#include "policy/record.hpp"

namespace latcrypt::reseal {

/// Carries records to a new schema, by the names of their attributes and values.
class RecordCarrier {
 public:
  /// The assignments replace what a record has. Throws Cause::request unless they fit the schema, and it
  /// lacks the dropped names.
  RecordCarrier(const api::Engine& engine, Schema to, const std::vector<std::string>& assignments,
                const std::vector<std::string>& dropped);

  /// Throws Cause::request if a value has no exact place in the new schema, or `from` is too old to name it.
  [[nodiscard]] policy::Record carry(const Schema& from, const policy::Record& record) const;

  [[nodiscard]] bool assigns_nothing() const;
  /// Says whether the attributes that inspect shows of a file have the assigned values. They never show
  /// texts.
  [[nodiscard]] bool is_assigned_in(const file::Value& attributes) const;

 private:
  void expect_nothing_lost(const policy::Schema& from, const policy::Record& record,
                           const policy::Attribute* defaulted) const;

  Schema to_;
  std::vector<std::optional<policy::AttributeValue>> assigned_;
  policy::Names dropped_;
};

}  // namespace latcrypt::reseal
