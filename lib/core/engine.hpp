#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "base/progress.hpp"
#include "latcrypt/context.hpp"

namespace latcrypt {
class Backend;
}

namespace latcrypt::api {

/// A Work is what an operation costs, roughly, in transforms of 2,048 words.
struct Work {
  double once = 0;          ///< For a whole batch.
  double each = 0;          ///< For every call in it.
  double hashed_bytes = 0;  ///< Every call hashes these on the host, whatever the back end.
};

/// Estimates the seconds that a GPU which has started would save on so many calls, against so many threads.
double gpu_saving(const Work& work, std::size_t calls, unsigned threads);

/// The inside of a Context.
class Engine {
 public:
  explicit Engine(ContextOptions options) : options_(std::move(options)) {}
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  /// The back end for an operation. It opens on first use.
  std::shared_ptr<Backend> backend(const Work& work);
  /// Takes this one in place of the options' choice.
  void use(std::unique_ptr<Backend> backend);
  void expect_batch(std::size_t count) { batch_ = count; }
  /// Says that calls will go on without end, so any saving makes up for a GPU's start.
  void expect_endless_work() { endless_ = true; }

  void progress(const Progress& progress) const;
  /// Passes on what long loops report, under this name, until the result goes out of scope.
  [[nodiscard]] ProgressScope watch(std::string_view stage) const;
  void log(LogLevel level, std::string_view line) const;
  /// Logs a warning that has a reason or a subject.
  void warn(const Error& warning) const;
  void on_warning(std::function<void(const Error&)> handler) { on_warning_ = std::move(handler); }

 private:
  void consider_gpu(const Work& work);
  void try_gpu();

  ContextOptions options_;
  std::function<void(const Error&)> on_warning_;
  std::size_t batch_ = 1;
  std::shared_ptr<Backend> backend_;
  bool endless_ = false;
  bool gpu_tried_ = false;
};

/// Returns Backend::retired(), for the layers that do not see that class.
bool is_retired(const Backend& backend);

/// What a handle has expanded, for each back end that has used it. An entry keeps its back end alive, and
/// goes at the first use after that has retired.
template <class T>
class Expanded {
 public:
  /// make() returns a T.
  template <class Make>
  std::shared_ptr<T> on(const std::shared_ptr<Backend>& backend, const Make& make) const {
    const std::lock_guard lock(mutex_);
    std::erase_if(entries_, [](const auto& entry) { return is_retired(*entry->backend); });
    for (const std::shared_ptr<Entry>& entry : entries_) {
      if (entry->backend == backend) return {entry, &entry->value};
    }
    const std::shared_ptr<Entry> entry(new Entry{backend, make()});
    entries_.push_back(entry);
    return {entry, &entry->value};
  }

 private:
  struct Entry {
    std::shared_ptr<Backend> backend;
    T value;
  };

  mutable std::mutex mutex_;
  mutable std::vector<std::shared_ptr<Entry>> entries_;
};

}  // namespace latcrypt::api
