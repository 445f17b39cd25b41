#pragma once

#include "api/kpabe/params.hpp"
#include "policy/diagram.hpp"
#include "pubsub/wire/request.hpp"

namespace latcrypt::pubsub {

/// A registration that has been checked.
struct RegisteredPolicy {
  /// Throws Cause::damaged.
  explicit RegisteredPolicy(const Registration& registration)
      : id(registration.id()),
        params(api::kpabe::read_params(file::Value::parse(text_of(registration.params)))),
        public_seed(Seed::from(registration.public_seed)),
        diagram(policy::Diagram::decode(registration.diagram, params.wires())) {}

  [[nodiscard]] bool admits(const policy::WireValues& values) const {
    return values.size() == params.wires() && diagram.walk(values).accepted;
  }

  /// For the log.
  [[nodiscard]] std::string name() const { return "registration " + to_hex(ByteView(id).first(4)); }

  Digest id;
  kpabe::Params params;
  Seed public_seed;
  policy::Diagram diagram;
};

}  // namespace latcrypt::pubsub
