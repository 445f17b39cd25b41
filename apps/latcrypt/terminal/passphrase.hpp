#pragma once

#include <string>

#include "command.hpp"
#include "latcrypt/bytes.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt::cli {

/// Reads the first line, without its line end or a byte order mark. Nothing after it is read.
SecretBytes read_passphrase(Source& in);

/// Refuses, with `need` and the way out, if there is no terminal to prompt on.
void require_terminal(const std::string& need, const Flag& way_out);

/// Asks on the terminal, whatever standard input is, with echo off.
SecretBytes prompt_passphrase(const std::string& prompt);

}  // namespace latcrypt::cli
