#pragma once

#include <string>
#include <string_view>

#include "latcrypt/context.hpp"

/// These functions write to standard error. A message is one line, in which control characters are escaped.
/// Any thread may call these.
namespace latcrypt::cli::console {

enum class Verbosity { quiet, warnings, normal, verbose };

void set_verbosity(Verbosity verbosity);

/// Every later message shows `placeholder` wherever it would have shown `text`.
void withhold(std::string_view text, std::string placeholder);

void error(std::string_view message);
/// A warning is shown unless -q is given.
void warning(std::string_view message);
/// A notice is a fact that must not be missed. It is shown unless -q is given.
void notice(std::string_view message);
/// A status is meant for a person, so it is shown only on a terminal or with -v.
void status(std::string_view message);
/// A detail is shown only with -v.
void detail(std::string_view message);

/// Keeps one line up to date, on a terminal, once the work has run for a second.
void progress(const Progress& progress);
/// The progress line starts with this prefix from now on, such as "[2/7] ".
void set_progress_prefix(std::string prefix);
/// Erases the progress line, and leaves the terminal alone for another second.
void clear_progress();

}  // namespace latcrypt::cli::console
