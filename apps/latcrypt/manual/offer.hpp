#pragma once

#include <string>
#include <vector>

#include "command.hpp"

namespace latcrypt::cli {

/// What a shell may offer for a flag's value or an operand.
struct Offer {
  enum class Paths { none, folders, files };

  std::vector<std::string> words;
  Paths paths = Paths::none;  ///< The shell offers these where no word fits.
};

Offer offer_for(const Flag& flag);
Offer offer_for_operands(const Command& command);

}  // namespace latcrypt::cli
