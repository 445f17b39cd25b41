#pragma once

#include <cfloat>
#include <limits>

// The preimage sampler must give the same bits on every machine and in every release: two nearly equal
// samples for one target reveal the trapdoor. So the files that include this one use only the correctly
// rounded operations + - * / and sqrt on doubles, and the order of those operations may never change.
#ifdef __FAST_MATH__
#error "the trapdoor needs strict IEEE arithmetic: build without -ffast-math"
#endif
static_assert(std::numeric_limits<double>::is_iec559 && FLT_EVAL_METHOD == 0,
              "the trapdoor needs IEEE doubles without excess precision");
