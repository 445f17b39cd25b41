// LIBSVM models: through our checks and libsvm's reader, then rounded and used as a key would use them.

#include "api/ipfe/model.hpp"

#include "fuzz/targets/target.hpp"
#include "svm/predictor.hpp"
#include "svm/weights.hpp"

namespace latcrypt::fuzz {
namespace {

Inputs model_seeds() {
  return {
      ("svm_type c_svc\nkernel_type linear\nnr_class 3\ntotal_sv 3\nrho 0.5 -1 0\nlabel 2 -1 7\n"
       "probA 1 2 3\nprobB 1 2 3\nnr_sv 1 1 1\nSV\n1 0.5 1:1 3:-2 \n-1 1 2:0.25 \n-0.5 -1 \n"),
      ("svm_type nu_svc\nkernel_type rbf\ngamma 0.5\nnr_class 2\ntotal_sv 2\nrho 0.1\nlabel 1 -1\n"
       "nr_sv 1 1\nSV\n1 0:1 2:1e-2\n-1 1:-2\n"),
      ("svm_type epsilon_svr\r\nkernel_type polynomial\r\ndegree 3\r\ngamma 0.25\r\ncoef0 1\r\n"
       "nr_class 2\r\ntotal_sv 1\r\nrho -3\r\nSV\r\n+0.5 1:1\r\n"),
      "svm_type one_class\nkernel_type sigmoid\ngamma 1\ncoef0 0\nnr_class 2\ntotal_sv 1\nrho 0\nSV\n1 1:1\n",
      "svm_type c_svc\nkernel_type linear\nnr_class 1\ntotal_sv 0\nrho\nlabel 4\nnr_sv 0\nSV\n"};
}

void run_model(std::string_view input) {
  MemorySource in(bytes_of(input));
  const svm::Model model = svm::Model::read(in);
  const api::ipfe::Params params =
      api::ipfe::params_for(api::ipfe::layout_for(model, 0, api::ipfe::x_grid_for(model, {})));
  const api::ipfe::RoundedModel rounded = api::ipfe::round_model(model, params);

  const svm::Model& outline = rounded.classifier.outline;
  const std::size_t count = svm::Weights::count_for(outline);
  ensure(rounded.vectors.size() == count * params.layout.columns.length, "an outline suits its vectors");
  const auto bound = static_cast<std::int64_t>(params.layout.y.bound());
  for (const std::int64_t entry : rounded.vectors)
    ensure(-bound <= entry && entry <= bound, "a model's vectors are in bounds");

  const svm::Predictor predictor(outline, rounded.vectors, 1, rounded.classifier.step.value());
  const std::vector<std::int64_t> products(count, 1);
  const std::array<long double, 1> norms{1};
  for (const bool scores : {false, true})
    ensure(predictor.lines({products, 1, 1, norms}, scores).ends_with('\n'), "a row gives a line");
}

}  // namespace

Target model_target() { return {"model", model_seeds, run_model}; }

}  // namespace latcrypt::fuzz
