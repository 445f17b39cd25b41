#pragma once

#include "bench/runner.hpp"

// These suites repeat the papers' own experiments. docs/papers.md says how each differs from its paper.
namespace latcrypt::bench::paper {

void ring_suite(Runner& runner);
void kpabe_suite(Runner& runner);
void gpv_suite(Runner& runner);
void ibe_suite(Runner& runner);
void cpabe_suite(Runner& runner);
void pre_bv_suite(Runner& runner);
void pre_gsw_suite(Runner& runner);
void ipfe_suite(Runner& runner);

}  // namespace latcrypt::bench::paper
