#include "options/flag_table.hpp"

#include <algorithm>

#include "options/flags.hpp"

namespace latcrypt::cli {

std::vector<FlagRow> flag_table(const Command& command) {
  std::vector<FlagRow> rows;
  for (const Flag& flag : command.flags) rows.push_back({flag, "Flags"});
  for (const auto& [scheme, flags] : command.scheme_flags) {
    for (const Flag& flag : flags) {
      const auto shared =
          std::find_if(rows.begin(), rows.end(), [&](const FlagRow& row) { return row.flag == flag; });
      if (shared == rows.end()) {
        rows.push_back({flag, "Flags for " + std::string(scheme)});
      } else {
        shared->heading += ", " + std::string(scheme);
      }
    }
  }
  for (const Flag& flag : kEveryVerb) rows.push_back({flag, kEveryVerbHeading});
  rows.push_back({kHelp, kEveryVerbHeading});
  return rows;
}

}  // namespace latcrypt::cli
