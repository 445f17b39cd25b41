#include "svm/model.hpp"

#include <svm.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <memory>
#include <mutex>

#include "latcrypt/error.hpp"
#include "svm/model_text.hpp"

namespace latcrypt::svm {
namespace {

struct Release {
  void operator()(svm_model* model) const { svm_free_and_destroy_model(&model); }
  void operator()(std::FILE* file) const { std::fclose(file); }
};

// libsvm reads from a path only, and keeps its place in static variables.
std::unique_ptr<svm_model, Release> load(const std::string& text) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const std::unique_ptr<std::FILE, Release> file(fdopen(memfd_create("model", MFD_CLOEXEC), "w"));
  std::unique_ptr<svm_model, Release> model;
  if (file && std::fwrite(text.data(), 1, text.size(), file.get()) == text.size() &&
      std::fflush(file.get()) == 0) {
    model.reset(svm_load_model(("/proc/self/fd/" + std::to_string(fileno(file.get()))).c_str()));
  }
  if (!model)
    throw Error(Cause::system, std::string("cannot pass the model to libsvm: ") + std::strerror(errno),
                errno);
  return model;
}

void copy_kernel(const svm_parameter& from, Model& to) {
  static_assert(static_cast<int>(Kernel::polynomial) == POLY && static_cast<int>(Kernel::rbf) == RBF &&
                static_cast<int>(Kernel::sigmoid) == SIGMOID);
  to.kernel = static_cast<Kernel>(from.kernel_type);
  // libsvm leaves unset what a kernel does not use.
  if (to.kernel == Kernel::polynomial) to.degree = from.degree;
  if (to.kernel != Kernel::linear) to.gamma = from.gamma;
  if (to.kernel == Kernel::polynomial || to.kernel == Kernel::sigmoid) to.coef0 = from.coef0;
}

// In the decision between classes i < j, row j - 1 weighs the vectors of i, and row i those of j.
std::vector<std::vector<Run>> pair_runs(std::span<const int> counts) {
  std::vector<Run> classes;
  for (std::size_t first = 0; const int count : counts) {
    classes.push_back({first, static_cast<std::size_t>(count), 0});
    first += classes.back().count;
  }
  std::vector<std::vector<Run>> runs;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    for (std::size_t j = i + 1; j < classes.size(); ++j)
      runs.push_back({{classes[i].first, classes[i].count, j - 1}, {classes[j].first, classes[j].count, i}});
  }
  return runs;
}

}  // namespace

Model Model::read(Source& in) {
  ModelText text = check_model(in);
  const auto loaded = load(text.whole);
  const auto classes = static_cast<std::size_t>(loaded->nr_class);
  const auto count = static_cast<std::size_t>(loaded->l);

  Model model;
  model.type_name = text.type_name;
  model.kernel_name = text.kernel_name;
  model.outline = std::move(text.outline);
  copy_kernel(loaded->param, model);
  if (loaded->param.svm_type == C_SVC || loaded->param.svm_type == NU_SVC) {
    model.labels.assign(loaded->label, loaded->label + classes);
    model.runs = pair_runs({loaded->nSV, classes});
  } else {
    model.task = loaded->param.svm_type == ONE_CLASS ? Task::one_class : Task::regression;
    model.runs = {{{0, count, 0}}};
  }
  model.rho.assign(loaded->rho, loaded->rho + model.runs.size());
  for (std::size_t row = 0; row + 1 < classes; ++row)
    model.coefficients.emplace_back(loaded->sv_coef[row], loaded->sv_coef[row] + count);
  for (std::size_t i = 0; i < count; ++i) {
    std::vector<Entry>& entries = model.support.emplace_back();
    for (const svm_node* node = loaded->SV[i]; node->index != -1; ++node)
      entries.push_back({static_cast<std::size_t>(node->index), node->value});
  }
  return model;
}

std::size_t Model::end_index() const {
  std::size_t end = 0;
  for (const std::vector<Entry>& entries : support) {
    if (!entries.empty()) end = std::max(end, entries.back().index + 1);
  }
  return end;
}

bool Model::uses_index_zero() const {
  return std::ranges::any_of(support,
                             [](const auto& entries) { return !entries.empty() && entries[0].index == 0; });
}

double Model::largest_entry() const {
  double largest = 0;
  for (const std::vector<Entry>& entries : support) {
    for (const Entry& entry : entries) largest = std::max(largest, std::abs(entry.value));
  }
  return largest;
}

bool Model::has_fractions() const {
  const auto is_fraction = [](const Entry& entry) { return entry.value != std::floor(entry.value); };
  return std::ranges::any_of(support,
                             [&](const auto& entries) { return std::ranges::any_of(entries, is_fraction); });
}

}  // namespace latcrypt::svm
