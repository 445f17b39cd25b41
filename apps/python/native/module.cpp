#include "keys.hpp"

// The package in latcrypt/ checks and converts the arguments, and latcrypt/_native.pyi gives their names.
NB_MODULE(_native, module) {
  namespace python = latcrypt::python;
  // Keys that a daemon thread holds outlive the interpreter, and that is no fault.
  nanobind::set_leak_warnings(false);
  python::bind_calls(module);
  python::bind_keys(module);
  python::bind_schemes(module);
  python::bind_inner_products(module);
  python::bind_ledger(module);
  python::bind_archives(module);
}
