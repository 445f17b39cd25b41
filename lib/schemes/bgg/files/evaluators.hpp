#pragma once

#include <memory>

#include "bgg_files/params.hpp"
#include "keypolicy/construction.hpp"

namespace latcrypt::bgg::files {

/// All that evaluation needs of a public key and a policy.
struct Circuit {
  Params params;
  Seed public_seed;
  policy::Diagram diagram;

  [[nodiscard]] bool admits(const keypolicy::EnvelopeHeader& envelope) const {
    return envelope.wires.size() == params.wires() && diagram.walk(envelope.wires).accepted;
  }
};

/// Streams the diagram for each ciphertext, and keeps nothing.
std::unique_ptr<keypolicy::RegisteredEvaluator> streaming_evaluator(Circuit circuit);
/// The same from a registration. Throws Cause::damaged.
std::unique_ptr<keypolicy::RegisteredEvaluator> accept(const keypolicy::Registration& registration);

/// A plan file holds the circuit, and the row of each node.
Plan make_plan(api::Engine& engine, const api::Label& key, Circuit circuit);
std::shared_ptr<api::PlanState> read_plan(const api::Label& label, file::Reader& reader);

}  // namespace latcrypt::bgg::files
