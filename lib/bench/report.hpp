#pragma once

#include <string>
#include <vector>

#include "bench/result.hpp"

namespace latcrypt::bench {

/// Returns the three columns that name a result.
std::string naming_cells(const std::string& scheme, const std::string& op, const std::string& case_name);

/// Returns the lines above the table. The back end and the number of threads come from the first result.
std::string table_heading(const file::Value& machine, const Result& first);
std::string table_row(const Result& result);

std::string to_json(const file::Value& machine, const std::vector<Result>& results);
std::string to_csv(const std::vector<Result>& results);

}  // namespace latcrypt::bench
