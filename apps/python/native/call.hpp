#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "latcrypt/context.hpp"

/// These classes say how a Python thread enters the library, and how the library calls back.
namespace latcrypt::python {

namespace nb = nanobind;

struct Slot;
using Warnings = std::vector<std::string>;

/// While a Call lasts, its thread is without the GIL and has a context to itself. Calls that do not overlap
/// get the same context, so their keys stay expanded.
class Call {
 public:
  explicit Call(Warnings& warnings);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  [[nodiscard]] Context& context() const;

 private:
  PyThreadState* outer_;
  Slot* slot_ = nullptr;
};

/// A fork waits until no other thread is in the library, where it might hold a lock. A Wait lets it go ahead
/// while this thread reads or writes, which may take for ever.
class Wait {
 public:
  Wait();
  Wait(const Wait&) = delete;
  Wait& operator=(const Wait&) = delete;
  ~Wait();

 private:
  bool was_inside_;
};

/// Runs `body` with the GIL, from within a Call. The body returns false if it has set a Python exception,
/// which is then thrown. It must keep no nb::object across Python code: at exit, Python ends a daemon thread
/// by unwinding it without the GIL.
void with_gil(const std::function<bool()>& body);

/// Passes each line to Python's warnings module.
void report(const Warnings& warnings);

/// Returns body(call), which must touch no Python object.
template <class Body>
auto released(const Body& body) {
  Warnings warnings;
  if constexpr (std::is_void_v<std::invoke_result_t<Body, Call&>>) {
    {
      Call call(warnings);
      body(call);
    }
    report(warnings);
  } else {
    auto result = [&] {
      Call call(warnings);
      return body(call);
    }();
    report(warnings);
    return result;
  }
}

/// Makes a str of a message, which may quote bytes that are not UTF-8.
nb::str to_str(std::string_view text);

void bind_calls(nb::module_& module);

}  // namespace latcrypt::python
