#pragma once

#include "api/kpabe/params.hpp"
#include "core/lattice.hpp"
#include "file/header.hpp"
#include "policy/diagram.hpp"
#include "pubsub/wire/request.hpp"

namespace latcrypt::pubsub {

/// Reads parameters that a stranger sent. A process keeps every ring that it has made, so only the ring of
/// new authorities is accepted. Throws Cause::damaged.
inline kpabe::Params served_params(const file::Value& stored) {
  static const file::Value ring = api::ring_params(kpabe::Params::for_wires(1).ring());
  for (const file::Value& field : ring.fields()) {
    if (stored[field.name()].canonical() != field.canonical())
      throw Error(Cause::damaged, "its ring is not the one that this proxy serves");
  }
  return api::kpabe::read_params(stored);
}

/// Reads them from canonical JSON. The size is limited, because the tree takes many times as much.
inline kpabe::Params served_params(ByteView json) {
  if (json.size() > file::kMaxHeaderSize) throw Error(Cause::damaged, "its parameters are over 64 KiB long");
  return served_params(file::Value::parse(text_of(json)));
}

/// A registration that has been checked.
struct RegisteredPolicy {
  /// Throws Cause::damaged.
  explicit RegisteredPolicy(const Registration& registration)
      : id(registration.id()),
        params(served_params(registration.params)),
        public_seed(Seed::from(registration.public_seed)),
        diagram(policy::Diagram::decode(registration.diagram, params.wires())) {}

  [[nodiscard]] bool admits(const policy::WireValues& values) const {
    return values.size() == params.wires() && diagram.walk(values).accepted;
  }

  /// Log lines call the registration by this name.
  [[nodiscard]] std::string name() const { return "registration " + to_hex(ByteView(id).first(4)); }

  Digest id;
  kpabe::Params params;
  Seed public_seed;
  policy::Diagram diagram;
};

}  // namespace latcrypt::pubsub
