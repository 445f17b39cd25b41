#pragma once

#include <string>
#include <vector>

#include "command.hpp"

namespace latcrypt::cli {

inline constexpr Flag kHelp{"-h,--help", "", "Print the verb's help"};
inline constexpr const char* kEveryVerbHeading = "Flags of every verb";

struct FlagRow {
  Flag flag;
  std::string heading;  ///< The help lists the flag under this heading.
};

/// Lists every flag that the verb takes, once.
std::vector<FlagRow> flag_table(const Command& command);

}  // namespace latcrypt::cli
