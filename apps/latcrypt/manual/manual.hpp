#pragma once

#include <string>

/// The files that `latcrypt --generate` prints. They come from the verbs' own tables, so they cannot drift.
namespace latcrypt::cli {

std::string man_page();
std::string bash_completion();
std::string zsh_completion();

}  // namespace latcrypt::cli
