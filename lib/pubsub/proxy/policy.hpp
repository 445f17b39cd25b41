#pragma once

#include <memory>
#include <string>

#include "file/header.hpp"
#include "keypolicy/construction.hpp"
#include "pubsub/wire/request.hpp"

namespace latcrypt::pubsub {

/// A registration that has been checked.
struct RegisteredPolicy {
  /// Throws Cause::damaged.
  explicit RegisteredPolicy(const Registration& registration) : id(registration.id()) {
    // Parsed JSON takes many times the memory of its text.
    if (registration.params.size() > file::kMaxHeaderSize)
      throw Error(Cause::damaged, "its parameters are over 64 KiB long");
    const keypolicy::Construction* construction =
        registration.scheme.empty() ? keypolicy::constructions().front()
                                    : keypolicy::construction_named(text_of(registration.scheme));
    if (construction == nullptr) throw Error(Cause::damaged, "its scheme needs a newer proxy");
    scheme = construction->name();
    params = text_of(registration.params);
    evaluator = construction->accept({scheme,
                                      params,
                                      Seed::from(registration.public_seed),
                                      {registration.policy.begin(), registration.policy.end()}});
  }

  [[nodiscard]] bool admits(const keypolicy::EnvelopeHeader& envelope) const {
    return envelope.scheme == scheme && evaluator->admits(envelope);
  }

  /// Log lines call the registration by this name.
  [[nodiscard]] std::string name() const { return "registration " + to_hex(ByteView(id).first(4)); }

  Digest id;
  std::string scheme;
  std::string params;
  std::shared_ptr<const keypolicy::RegisteredEvaluator> evaluator;
};

}  // namespace latcrypt::pubsub
