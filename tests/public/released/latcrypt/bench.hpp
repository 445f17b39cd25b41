#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "latcrypt/context.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/stream.hpp"

/// Times the library's operations, and checks what they return.
namespace latcrypt::bench {

struct Options {
  std::vector<std::string> suites{};  ///< Empty means all of them.
  bool quick = false;                 ///< Fewer cases and fewer runs.
  bool paper = false;                 ///< The papers' own experiments, in place of our parameters.
  std::string op{};                   ///< Only this operation.
  std::string case_name{};            ///< Only this case.
  unsigned runs = 0;                  ///< For each result. 0 means as many as fit a short time.
  double max_seconds = 0;             ///< The most to spend on one result. 0 means the default.
  /// Takes each line of the table as soon as it is known, with its newline.
  std::function<void(std::string_view)> table_line{};
};

/// One set of results in three forms. Each ends with a newline.
struct Report {
  std::string table;
  std::string json;
  std::string csv;
  /// Whether every timed output was right.
  bool checked = false;
};

LATCRYPT_API std::vector<std::string> suites();

/// Runs on the context's back end; `automatic` means the CPU. Throws Cause::request if the options select
/// nothing.
LATCRYPT_API Report run(Context& context, const Options& options = {});

struct Comparison {
  std::string table;
  std::string svg;
};

/// Puts up to eight JSON reports side by side, joined on scheme, op and case, with the first one's times over
/// each other's.
LATCRYPT_API Comparison compare(const std::vector<Source*>& reports);

}  // namespace latcrypt::bench
