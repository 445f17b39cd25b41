#include "bgg_files/evaluators.hpp"

#include <algorithm>

#include "bgg_files/ciphertext.hpp"
#include "bgg_math/plan.hpp"
#include "file/header.hpp"
#include "keypolicy/diagram.hpp"

namespace latcrypt::bgg::files {
namespace {

using keypolicy::Draft;

/// What a Wires holds, in rows.
constexpr std::size_t kRowsOfWires = 5;

/// Returns the number of nodes that the ciphertext's wires visit, or throws Cause::denied.
std::size_t path_length(const Circuit& circuit, const file::Reader& reader) {
  const policy::Path path = circuit.diagram.walk(read_values(reader.header(), circuit.params));
  if (!path.accepted) throw Error(Cause::denied, "its attributes do not satisfy the policy");
  return path.nodes.size();
}

/// A plan on one back end. From the second ciphertext on, it keeps the matrices of the edges that are taken.
class ExpandedPlan {
 public:
  /// `rows` are those of a plan file, or else they are computed.
  template <class... Rows>
  ExpandedPlan(Backend& backend, const Circuit& circuit, const Rows&... rows)
      : wires_(backend, circuit.params, circuit.public_seed), plan_(wires_, circuit.diagram, rows...) {}

  Ciphertext evaluate(Ciphertext&& whole, std::size_t cache_bytes) {
    Ciphertext evaluated = bgg::evaluate(plan_, std::move(whole));
    plan_.cache_edges(cache_bytes);
    return evaluated;
  }
  [[nodiscard]] Buffer packed_rows() const { return plan_.packed_rows(); }

 private:
  Wires wires_;
  PlannedDiagram plan_;
};

class StoredPlan final : public api::PlanState, public keypolicy::PlanPart {
 public:
  StoredPlan(const api::Label& key, Circuit circuit, Bytes rows)
      : circuit_(std::move(circuit)), rows_(std::move(rows)) {
    label = key.as(api::Kind::plan);
  }

  void write(file::Writer& writer) const override {
    writer.add("seed", circuit_.public_seed.bytes);
    keypolicy::write_diagram(writer, circuit_.diagram);
    writer.add("rows", rows_);
  }
  void describe(file::Value& report) const override { keypolicy::describe_diagram(circuit_.diagram, report); }

  [[nodiscard]] bool admits(const keypolicy::EnvelopeHeader& envelope) const override {
    return circuit_.admits(envelope);
  }

  Draft evaluate(api::Engine& engine, file::Reader& reader) const override {
    const std::size_t steps = path_length(circuit_, reader);
    const auto backend = engine.backend({nodes_work(circuit_.params, steps),
                                         wires_work(circuit_.params, steps), hashed_bytes(circuit_.params)});
    return read_evaluated(reader, *backend, circuit_.params, circuit_.diagram, [&](Ciphertext&& whole) {
      const auto plan = expanded_.on(backend, [&] { return ExpandedPlan(*backend, circuit_, rows_); });
      return plan->evaluate(std::move(whole), kCacheBytes);
    });
  }

 private:
  Circuit circuit_;
  Bytes rows_;
  api::Expanded<ExpandedPlan> expanded_;
};

/// A proxy's plan, which is never packed.
class ProxyPlan final : public keypolicy::Evaluator {
 public:
  ProxyPlan(std::shared_ptr<Backend> backend, Circuit circuit, std::size_t cache_bytes)
      : backend_(std::move(backend)),
        circuit_(std::move(circuit)),
        cache_bytes_(cache_bytes),
        plan_(*backend_, circuit_) {}

  [[nodiscard]] bool admits(const keypolicy::EnvelopeHeader& envelope) const override {
    return circuit_.admits(envelope);
  }

  Draft evaluate(api::Engine& /*engine*/, file::Reader& reader) const override {
    path_length(circuit_, reader);
    return read_evaluated(reader, *backend_, circuit_.params, circuit_.diagram,
                          [&](Ciphertext&& whole) { return plan_.evaluate(std::move(whole), cache_bytes_); });
  }

 private:
  std::shared_ptr<Backend> backend_;
  Circuit circuit_;
  std::size_t cache_bytes_;
  mutable ExpandedPlan plan_;
};

class StreamingEvaluator final : public keypolicy::RegisteredEvaluator {
 public:
  explicit StreamingEvaluator(Circuit circuit) : circuit_(std::move(circuit)) {}

  [[nodiscard]] bool admits(const keypolicy::EnvelopeHeader& envelope) const override {
    return circuit_.admits(envelope);
  }

  Draft evaluate(api::Engine& engine, file::Reader& reader) const override {
    path_length(circuit_, reader);
    const auto& [params, public_seed, diagram] = circuit_;
    const auto backend = engine.backend(
        {.each = nodes_work(params, diagram.nodes.size()), .hashed_bytes = hashed_bytes(params)});
    return read_evaluated(reader, *backend, params, diagram, [&](Ciphertext&& whole) {
      return bgg::evaluate(Wires(*backend, circuit_.params, circuit_.public_seed), circuit_.diagram,
                           std::move(whole));
    });
  }

  [[nodiscard]] std::size_t plan_bytes(std::size_t cache_bytes) const override {
    const std::size_t nodes = circuit_.diagram.nodes.size();
    const std::size_t k = circuit_.params.k();
    const std::size_t row = k * circuit_.params.ring().element_bytes();
    return (nodes + kRowsOfWires) * row + std::min(cache_bytes, nodes * policy::kRadix * k * row);
  }

  [[nodiscard]] std::shared_ptr<Evaluator> plan(api::Engine& engine, std::size_t cache_bytes) const override {
    const auto backend = engine.backend({.once = nodes_work(circuit_.params, circuit_.diagram.nodes.size())});
    return std::make_shared<ProxyPlan>(backend, circuit_, cache_bytes);
  }

 private:
  Circuit circuit_;
};

}  // namespace

std::unique_ptr<keypolicy::RegisteredEvaluator> streaming_evaluator(Circuit circuit) {
  return std::make_unique<StreamingEvaluator>(std::move(circuit));
}

std::unique_ptr<keypolicy::RegisteredEvaluator> accept(const keypolicy::Registration& registration) {
  const Params params = served_params(file::Value::parse(registration.params));
  return streaming_evaluator(
      {params, registration.public_seed, policy::Diagram::decode(registration.policy, params.wires())});
}

Plan make_plan(api::Engine& engine, const api::Label& key, Circuit circuit) {
  const auto backend = engine.backend({.once = nodes_work(circuit.params, circuit.diagram.nodes.size())});
  const Buffer rows = ExpandedPlan(*backend, circuit).packed_rows();
  return Plan(
      std::make_shared<StoredPlan>(key, std::move(circuit), Bytes(rows.bytes().begin(), rows.bytes().end())));
}

std::shared_ptr<api::PlanState> read_plan(const api::Label& label, file::Reader& reader) {
  const Params params = read_params(label.params);
  Circuit circuit{params, Seed::from(reader.read("seed", Seed::kSize)),
                  keypolicy::read_diagram(reader, params.wires())};
  Bytes rows = reader.read("rows", circuit.diagram.nodes.size() * params.row_bytes());
  return std::make_shared<StoredPlan>(label, std::move(circuit), std::move(rows));
}

}  // namespace latcrypt::bgg::files
