#include "call.hpp"

#include <cxxabi.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "latcrypt/reason.hpp"

namespace latcrypt::python {

struct Settings {
  BackendChoice backend = BackendChoice::automatic;
  unsigned threads = 0;
  unsigned device = 0;
  bool operator==(const Settings&) const = default;
};

struct Slot {
  Settings settings;
  std::optional<Context> context{};
  /// It is null while the slot is free.
  Warnings* warnings = nullptr;
  std::chrono::steady_clock::time_point next_signal_check{};
};

namespace {

constexpr auto kSignalInterval = std::chrono::milliseconds(100);

struct Pool {
  Settings settings;
  std::mutex mutex{};
  std::condition_variable changed{};
  std::vector<std::unique_ptr<Slot>> slots{};
  /// This many calls are in the library, and this many forks keep new ones out.
  unsigned inside = 0;
  unsigned holds = 0;
};

// A pool is never destroyed. A context joins its workers then, and the child of a fork has none of them.
Pool* pool = new Pool{};
// Calls nest when a signal handler or a file object uses the package.
thread_local unsigned own_inside = 0;
thread_local unsigned own_holds = 0;
thread_local PyThreadState* own_state = nullptr;

void enter(std::unique_lock<std::mutex>& lock) {
  if (own_inside == 0) pool->changed.wait(lock, [] { return pool->holds == own_holds; });
  ++pool->inside;
  ++own_inside;
}

void leave(unsigned levels) {
  pool->inside -= levels;
  own_inside -= levels;
  if (pool->holds != 0) pool->changed.notify_all();
}

void hold_others() {
  std::unique_lock lock(pool->mutex);
  ++pool->holds;
  ++own_holds;
  pool->changed.wait(lock, [] { return pool->inside == own_inside; });
}

// Unwinding a daemon thread through a destructor would abort the process, so it sleeps until the exit.
[[noreturn]] void park() {
  {
    const std::lock_guard lock(pool->mutex);
    leave(own_inside);
  }
  while (true) pause();
}

void take_gil(PyThreadState* state) {
  try {
    PyEval_RestoreThread(state);
  } catch (const abi::__forced_unwind&) {
    park();
  }
}

// Python runs signal handlers in the main thread only, and other threads would wait for the GIL in vain.
void check_signals(Slot& slot) {
  const auto now = std::chrono::steady_clock::now();
  if (now < slot.next_signal_check) return;
  slot.next_signal_check = now + kSignalInterval;
  if (gettid() == getpid()) with_gil([] { return PyErr_CheckSignals() == 0; });
}

// Only the first context has workers. With workers for each, threads would number the square of the cores.
Slot& free_slot() {
  bool is_first = true;
  for (const auto& slot : pool->slots) {
    if (slot->settings != pool->settings) continue;
    if (slot->warnings == nullptr) return *slot;
    is_first = false;
  }
  auto made = std::make_unique<Slot>(Slot{pool->settings});
  Slot* slot = made.get();
  slot->context.emplace(ContextOptions{.backend = slot->settings.backend,
                                       .threads = is_first ? slot->settings.threads : 1,
                                       .device = slot->settings.device,
                                       .progress = [slot](const Progress&) { check_signals(*slot); }});
  slot->context->on_warning([slot](const Error& warning) { slot->warnings->emplace_back(warning.what()); });
  return *pool->slots.emplace_back(std::move(made));
}

nb::object errors_module() { return nb::module_::import_("latcrypt._errors"); }

void translate(const std::exception_ptr& failure, void* /*payload*/) {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    const nb::object raised = errors_module().attr("error_of")(
        static_cast<int>(error.cause()), to_str(error.what()), static_cast<int>(error.reason()),
        to_str(error.subject()), error.system_code());
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  }
}

}  // namespace

Call::Call(Warnings& warnings) : outer_(std::exchange(own_state, PyEval_SaveThread())) {
  try {
    std::unique_lock lock(pool->mutex);
    slot_ = &free_slot();
    slot_->warnings = &warnings;
    enter(lock);
  } catch (const std::exception&) {
    take_gil(std::exchange(own_state, outer_));
    throw;
  }
  slot_->next_signal_check = std::chrono::steady_clock::now() + kSignalInterval;
}

Call::~Call() {
  {
    const std::lock_guard lock(pool->mutex);
    slot_->warnings = nullptr;
    leave(1);
  }
  take_gil(std::exchange(own_state, outer_));
}

Context& Call::context() const { return *slot_->context; }

Wait::Wait() : was_inside_(own_inside != 0) {
  if (!was_inside_) return;
  const std::lock_guard lock(pool->mutex);
  leave(1);
}

Wait::~Wait() {
  if (!was_inside_) return;
  std::unique_lock lock(pool->mutex);
  enter(lock);
}

void with_gil(const std::function<bool()>& body) {
  std::exception_ptr failure;
  const auto run = [&] {
    if (!body()) failure = std::make_exception_ptr(nb::python_error());
  };
  try {
    if (own_state != nullptr) {
      PyEval_RestoreThread(own_state);
      run();
      PyEval_SaveThread();
    } else {  // This is one of the library's workers.
      const PyGILState_STATE state = PyGILState_Ensure();
      run();
      PyGILState_Release(state);
    }
  } catch (const abi::__forced_unwind&) {
    park();
  }
  if (failure) std::rethrow_exception(failure);
}

void report(const Warnings& warnings) {
  for (const std::string& line : warnings) errors_module().attr("warn")(to_str(line));
}

nb::str to_str(std::string_view text) {
  PyObject* made = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace");
  if (made == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(made);
}

void bind_calls(nb::module_& module) {
  nb::register_exception_translator(translate);
  // The library's static tables are destroyed next, so no daemon thread may still be using them.
  Py_AtExit(hold_others);

  module.def("version", version);
  module.def("configure", [](int backend, unsigned threads, unsigned device) {
    const std::lock_guard lock(pool->mutex);
    pool->settings = {static_cast<BackendChoice>(backend), threads, device};
  });
  module.def("before_fork", [] {
    PyThreadState* state = PyEval_SaveThread();
    hold_others();
    take_gil(state);
  });
  module.def("after_fork_in_parent", [] {
    const std::lock_guard lock(pool->mutex);
    pool->holds -= std::exchange(own_holds, 0);
    pool->changed.notify_all();
  });
  module.def("after_fork_in_child", [] {
    pool = new Pool{.settings = pool->settings, .inside = own_inside};
    own_holds = 0;
  });
}

}  // namespace latcrypt::python
