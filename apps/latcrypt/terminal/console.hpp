#pragma once

#include <string>
#include <string_view>

#include "latcrypt/context.hpp"

/// Standard error. A message is one line, in which control characters are escaped. Any thread may call these.
namespace latcrypt::cli::console {

enum class Verbosity { quiet, warnings, normal, verbose };

void set_verbosity(Verbosity verbosity);

void error(std::string_view message);
/// Shown unless -q.
void warning(std::string_view message);
/// A fact that must not be missed, but is no warning. Shown unless -q.
void notice(std::string_view message);
/// For a person: shown on a terminal, or with -v.
void status(std::string_view message);
/// Shown with -v.
void detail(std::string_view message);

/// Keeps one line up to date, on a terminal, once the work has run for a second.
void progress(const Progress& progress);
/// Goes in front of the progress from now on: "[2/7] ".
void set_progress_prefix(std::string prefix);
/// Erases that line, and leaves the terminal alone for another second.
void clear_progress();

}  // namespace latcrypt::cli::console
