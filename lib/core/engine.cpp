#include "core/engine.hpp"

#include <algorithm>
#include <cstdlib>

#include "backend/open.hpp"
#include "cuda/open.hpp"
#include "latcrypt/error.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt {
namespace api {

// The estimate favours the CPU: a transform takes as long as on the fastest that we have timed.
double gpu_saving(const Work& work, std::size_t calls, unsigned threads) {
  constexpr double kCpuTransformSeconds = 0.8e-6;
  constexpr double kGpuTransformSeconds = 40e-9;
  constexpr double kGpuCallSeconds = 200e-6;  // A call takes some tens of launches, and several waits.
  constexpr double kHashedByteSeconds = 0.6e-9;
  const double hashing = work.hashed_bytes * kHashedByteSeconds;
  // On the CPU, one thread hashes while the others do the arithmetic. A GPU's host hashes afterwards.
  const double on_cpu = std::max(hashing, (work.each * kCpuTransformSeconds + hashing) / threads);
  const double on_gpu = kGpuCallSeconds + work.each * kGpuTransformSeconds + hashing;
  return work.once * (kCpuTransformSeconds / threads - kGpuTransformSeconds) +
         static_cast<double>(calls) * (on_cpu - on_gpu);
}

bool is_retired(const Backend& backend) { return backend.retired(); }

Engine::~Engine() {
  if (backend_) backend_->retire();
}

std::shared_ptr<Backend> Engine::backend(const Work& work) {
  if (options_.backend == BackendChoice::automatic && cuda::built_in()) consider_gpu(work);
  if (backend_ && !backend_->has_spilled()) return backend_;
  if (backend_) log(LogLevel::detail, "going back to the CPU: the GPU's memory is full");
  if (options_.backend == BackendChoice::cuda) {
    use(cuda::open(static_cast<int>(options_.device), options_.threads, cuda::Use::required));
  } else if (options_.backend == BackendChoice::reference) {
    use(open_reference(options_.threads));
  } else {
    const char* instruction_set = secure_getenv("LATCRYPT_INSTRUCTION_SET");
    use(open_cpu(options_.threads, instruction_set != nullptr ? instruction_set : ""));
  }
  return backend_;
}

void Engine::progress(const Progress& progress) const {
  if (options_.progress) options_.progress(progress);
}

ProgressScope Engine::watch(std::string_view stage) const {
  return ProgressScope([this, stage](std::uint64_t done, std::uint64_t total) {
    progress({stage, done, total});
  });
}

void Engine::log(LogLevel level, std::string_view line) const {
  if (level == LogLevel::warning) {
    warn({Cause::request, std::string(line)});
  } else if (options_.log) {
    options_.log(level, line);
  }
}

void Engine::warn(const Error& warning) const {
  if (on_warning_) {
    on_warning_(warning);
  } else if (options_.log) {
    options_.log(LogLevel::warning, warning.what());
  }
}

void Engine::consider_gpu(const Work& work) {
  // Starting a card takes 1 to 3 s.
  constexpr double kGpuStartSeconds = 3;
  if (!gpu_tried_ &&
      gpu_saving(work, batch_, ThreadPool(options_.threads).size()) > (endless_ ? 0 : kGpuStartSeconds))
    try_gpu();
}

void Engine::try_gpu() {
  gpu_tried_ = true;
  try {
    use(cuda::open(static_cast<int>(options_.device), options_.threads, cuda::Use::optional));
  } catch (const Error& error) {
    // A card that is missing or busy is ordinary, but its owner should hear of one that fails.
    log(error.reason() == Reason::gpu_fault ? LogLevel::warning : LogLevel::detail,
        std::string("staying on the CPU: ") + error.what());
  }
}

void Engine::use(std::unique_ptr<Backend> backend) {
  if (backend_) backend_->retire();
  backend_ = std::move(backend);
  log(LogLevel::detail, "back end: " + std::string(backend_->name()) + " (" + backend_->hardware() + ")");
}

}  // namespace api

std::string version() { return LATCRYPT_VERSION; }

std::vector<std::string> built_in_backends() {
  if (cuda::built_in()) return {"cpu", "cuda", "reference"};
  return {"cpu", "reference"};
}

Context::Context(ContextOptions options) : engine_(std::make_unique<api::Engine>(std::move(options))) {}
Context::Context(Context&&) noexcept = default;
Context& Context::operator=(Context&&) noexcept = default;
Context::~Context() = default;

void Context::expect_batch(std::size_t count) { engine_->expect_batch(count); }
void Context::on_warning(std::function<void(const Error&)> handler) {
  engine_->on_warning(std::move(handler));
}

}  // namespace latcrypt
