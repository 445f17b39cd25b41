#pragma once

#include <string>

#include "bench/runner.hpp"
#include "cpabe/params.hpp"
#include "gpv/params.hpp"
#include "ipfe/params.hpp"
#include "pre/params.hpp"

// Each function measures the selected operations of one scheme under any parameters: ours, or a paper's.
namespace latcrypt::bench {

void gpv_case(Runner& runner, const std::string& name, const gpv::Params& params);
void ibe_case(Runner& runner, const std::string& name, const Gadget& gadget);
/// The policy is the AND of all the attributes.
void cpabe_case(Runner& runner, const std::string& name, const cpabe::Params& params);
void pre_case(Runner& runner, const std::string& name, const pre::Params& params, std::size_t count = 1);
void ipfe_case(Runner& runner, const std::string& name, const ipfe::Params& params);

}  // namespace latcrypt::bench
