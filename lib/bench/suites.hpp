#pragma once

#include "bench/runner.hpp"

// Each suite is defined in suites/, and listed in bench.cpp.
namespace latcrypt::bench {

void ring_suite(Runner& runner);
void kpabe_suite(Runner& runner);
void compact_suite(Runner& runner);
void cpabe_suite(Runner& runner);
void ibe_suite(Runner& runner);
void gpv_suite(Runner& runner);
void pre_bv_suite(Runner& runner);
void pre_gsw_suite(Runner& runner);
void ipfe_suite(Runner& runner);
void pubsub_suite(Runner& runner);

}  // namespace latcrypt::bench
