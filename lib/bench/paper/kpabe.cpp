#include <cmath>
#include <iomanip>

#include "bench/format.hpp"
#include "bench/paper/experiment.hpp"
#include "bench/paper/kpabe_tables.hpp"
#include "bench/paper/nand_tree.hpp"
#include "bench/paper/suites.hpp"
#include "bgg_math/widths.hpp"
#include "lattice/security.hpp"

namespace latcrypt::bench::paper {
namespace {

using bgg::GateWire;
using file::Value;

Spec spec(const char* op, const std::string& name, const TreeParams& params, std::size_t bytes = 0) {
  return {op, name, Value::object({{"base_bits", params.gadget.base_bits()}, {"k", params.gadget.k()}}), 1,
          bytes};
}

bool opens(const NandTree& tree, const GateWire& result) {
  return result.value == 0 && tree.decrypts(tree.keygen(result.b), result.c);
}

Work encrypt_work(const TreeParams& params) {
  const std::size_t elements = (params.attributes + 2) * params.gadget.k();
  return work_in(params.gadget.ring(), {{Kernel::gaussian, elements},
                                        {Kernel::transform, elements},
                                        {Kernel::product, 2 * elements},
                                        {Kernel::packing, elements}});
}

// Each gate transforms k^2 digits, and multiplies them into one or two rows.
Work eval_work(const TreeParams& params, std::size_t rows) {
  const std::size_t digits = (params.leaves - 1) * params.gadget.k() * params.gadget.k();
  Work work = encrypt_work(params);
  work[{Kernel::transform, &params.gadget.ring()}] += static_cast<double>(digits);
  work[{Kernel::next_product, &params.gadget.ring()}] += static_cast<double>(rows * digits);
  return work;
}

Row row_of(const TreeParams& params, const TreeSet::Times& times) {
  if (times.op == "encrypt") return {times.op, encrypt_work(params), times.published, {}, {}, 5};
  if (times.op == "eval-changing") return {times.op, eval_work(params, 2), times.published};
  // These need a plan first.
  return {times.op, eval_work(params, 1), times.published, {}, {}, 3};
}

void measure_planned(Runner& runner, const std::string& name, const TreeParams& params,
                     const NandTree& tree) {
  if (!runner.wants({"eval-fixed", "keygen", "decrypt"}, name)) return;
  const NandTree::Plan plan = tree.plan();
  Ntt alpha = tree.keygen(plan.b_f);
  Ntt c_f;
  const auto works = [&] { return tree.decrypts(alpha, c_f); };
  runner.measure(spec("eval-fixed", name, params, params.row_bytes()),
                 {.run = [&] { packed(c_f = tree.evaluate(plan)); }, .check = works});
  if (c_f.size() == 0) c_f = tree.evaluate(plan);
  runner.measure(spec("keygen", name, params, packed(alpha).size()),
                 {.run = [&] { packed(alpha = tree.keygen(plan.b_f)); }, .check = works});
  bool right = false;
  runner.measure(spec("decrypt", name, params),
                 {.run = [&] { right = works(); }, .check = [&] { return right; }});
}

void measure_tree(Runner& runner, const std::string& name, const TreeParams& params) {
  NandTree tree(runner.backend(), params);
  runner.measure(spec("encrypt", name, params, tree.ciphertext_bytes()),
                 {.run = [&] { tree.encrypt(); }, .check = [&] { return opens(tree, tree.evaluate_sum()); }});
  GateWire result{};
  runner.measure(spec("eval-changing", name, params, params.row_bytes()),
                 {.run = [&] { result = tree.evaluate(), packed(result.c); },
                  .check = [&] { return opens(tree, result); }});
  measure_planned(runner, name, params, tree);
}

void repeat_set(Runner& runner, const TreeSet& set) {
  const auto params_for = [&](const Gadget& gadget) {
    return TreeParams{gadget, set.attributes, set.leaves, bgg::wire_width(gadget, set.attributes + 1)};
  };
  const TreeParams params =
      params_for(least_gadget(set.n, set.log_q, set.base_bits, [&](const Gadget& gadget) {
        return params_for(gadget).margin() >= lattice::kLeastMargin;
      }));
  Experiment experiment{set.name, params.gadget.ring(), set.log_q, {}, params.memory_bytes()};
  for (const TreeSet::Times& times : set.times) experiment.rows.push_back(row_of(params, times));
  repeat(runner, experiment, [&] { measure_tree(runner, set.name, params); });
}

/// The base-2 logarithms of the widths that table VIII estimates after one level of gates, two, and so on.
struct NoiseLine {
  double plain_bits;
  double signed_digits;
};
constexpr NoiseLine kTableVIII[] = {{10.95, 10.66}, {19.75, 19.13}, {35.27, 27.60}, {52.78, 36.07}};
constexpr std::size_t kNoiseDegree = 4096;
constexpr unsigned kNoiseLogQ = 89;
constexpr double kNoiseWidth = 4.57825;

void measure_noise(Runner& runner, const std::string& name, const TreeParams& params, const NoiseLine& line) {
  const NandTree tree(runner.backend(), params);
  GateWire result = tree.evaluate();
  const double measured = std::log2(tree.noise_width(result));
  const double expected = std::log2(params.evaluated_width());

  Spec noise = spec("noise", name, params);
  noise.extra.set("log2_noise", Value::object({{"measured", Value::real(measured)},
                                               {"expected", Value::real(expected)},
                                               {"table", "VIII"},
                                               {"published_signed_digits", Value::real(line.signed_digits)},
                                               {"published_plain_bits", Value::real(line.plain_bits)}}));
  std::ostringstream note = plain_stream();
  note << std::fixed << std::setprecision(2) << "noise 2^" << measured << ", published 2^"
       << line.signed_digits << " with signed digits and 2^" << line.plain_bits << " without";
  noise.note = note.str();
  runner.measure(noise,
                 {.run = [&] { result = tree.evaluate(); },
                  .check = [&] { return std::abs(measured - expected) < 0.5 && opens(tree, result); }});
}

void repeat_noise(Runner& runner, std::size_t level) {
  const std::string name = "level=" + std::to_string(level);
  if (!runner.wants({"noise"}, name, /*slow=*/true)) return;
  const Ring& ring = Ring::get(kNoiseDegree, modulus_primes(kNoiseDegree, kNoiseLogQ));
  const std::size_t leaves = std::size_t{1} << level;
  const TreeParams params{Gadget(ring, 1), leaves, leaves, kNoiseWidth};
  const Row row{.op = "noise", .work = eval_work(params, 2), .passes = 3};
  repeat(runner, {name, ring, kNoiseLogQ, {row}, params.memory_bytes()},
         [&] { measure_noise(runner, name, params, kTableVIII[level - 1]); });
}

}  // namespace

void kpabe_suite(Runner& runner) {
  for (const TreeSet& set : tree_sets()) {
    const bool slow = set.attributes > 2;
    if (runner.wants({"encrypt", "eval-changing", "eval-fixed", "keygen", "decrypt"}, set.name, slow)) {
      repeat_set(runner, set);
    }
  }
  for (std::size_t level = 1; level <= std::size(kTableVIII); ++level) repeat_noise(runner, level);
}

}  // namespace latcrypt::bench::paper
