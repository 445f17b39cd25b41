#include "core/engine.hpp"

#include <cstdlib>

#include "backend/open.hpp"
#include "cuda/open.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt {
namespace api {

bool repays_gpu(double transforms, unsigned threads) {
  constexpr double kGpuStartSeconds = 1;
  constexpr double kSecondsPerTransform = 2.5e-6;
  return transforms * kSecondsPerTransform > kGpuStartSeconds * threads;
}

bool is_retired(const Backend& backend) { return backend.retired(); }

Engine::~Engine() {
  if (backend_) backend_->retire();
}

std::shared_ptr<Backend> Engine::backend(const Work& work) {
  if (options_.backend == BackendChoice::automatic && !gpu_tried_ && cuda::built_in()) {
    const double transforms = work.once + work.each * static_cast<double>(batch_);
    if (repays_gpu(transforms, ThreadPool(options_.threads).size())) try_gpu();
  }
  if (backend_) return backend_;
  if (options_.backend == BackendChoice::cuda) {
    use(open_gpu());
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

std::unique_ptr<Backend> Engine::open_gpu() const {
  return cuda::open(static_cast<int>(options_.device), options_.threads);
}

void Engine::try_gpu() {
  gpu_tried_ = true;
  try {
    use(open_gpu());
  } catch (const Error& error) {
    if (error.cause() != Cause::unavailable) throw;
    log(LogLevel::detail, std::string("staying on the CPU: ") + error.what());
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
