#pragma once

#include <memory>

#include "api/kpabe/params.hpp"
#include "core/scheme.hpp"
#include "kpabe/plan.hpp"

namespace latcrypt::api::kpabe {

class StoredPlan final : public PlanState {
 public:
  StoredPlan(const Label& key, math::Params params, const Seed& public_seed, policy::Diagram diagram,
             Bytes rows);
  static std::shared_ptr<StoredPlan> read(const Label& label, file::Reader& reader);

  void write(file::Writer& writer) const override;
  void describe(file::Value& report) const override;

  [[nodiscard]] const math::Params& params() const { return params_; }
  [[nodiscard]] const policy::Diagram& diagram() const { return diagram_; }
  /// From the second ciphertext on, the matrices of the edges are kept.
  math::Ciphertext evaluate(const std::shared_ptr<Backend>& backend, math::Ciphertext&& whole) const;

 private:
  struct Evaluator {
    Evaluator(Backend& backend, const StoredPlan& stored)
        : wires(backend, stored.params_, stored.public_seed_), plan(wires, stored.diagram_, stored.rows_) {}

    math::Wires wires;
    math::Plan plan;
  };

  math::Params params_;
  Seed public_seed_;
  policy::Diagram diagram_;
  Bytes rows_;
  Expanded<Evaluator> expanded_;
};

}  // namespace latcrypt::api::kpabe
