#include "api/kpabe/plan.hpp"

#include "api/kpabe/diagram.hpp"

namespace latcrypt::api::kpabe {

StoredPlan::StoredPlan(const Label& key, math::Params params, const Seed& public_seed,
                       policy::Diagram diagram, Bytes rows)
    : params_(std::move(params)),
      public_seed_(public_seed),
      diagram_(std::move(diagram)),
      rows_(std::move(rows)) {
  label = key.as(Kind::plan);
}

std::shared_ptr<StoredPlan> StoredPlan::read(const Label& label, file::Reader& reader) {
  const math::Params params = read_params(label.params);
  const Seed public_seed = Seed::from(reader.read("seed", Seed::kSize));
  policy::Diagram diagram = read_diagram(reader, params.wires());
  Bytes rows = reader.read("rows", diagram.nodes.size() * params.row_bytes());
  return std::make_shared<StoredPlan>(label, params, public_seed, std::move(diagram), std::move(rows));
}

void StoredPlan::write(file::Writer& writer) const {
  writer.add("seed", public_seed_.bytes);
  write_diagram(writer, diagram_);
  writer.add("rows", rows_);
}

void StoredPlan::describe(file::Value& report) const { describe_diagram(diagram_, report); }

math::Ciphertext StoredPlan::evaluate(const std::shared_ptr<Backend>& backend,
                                      math::Ciphertext&& whole) const {
  const auto evaluator = expanded_.on(backend, [&] { return Evaluator(*backend, *this); });
  math::Ciphertext evaluated = math::evaluate(evaluator->plan, std::move(whole));
  evaluator->plan.cache_edges(kCacheBytes);
  return evaluated;
}

}  // namespace latcrypt::api::kpabe
