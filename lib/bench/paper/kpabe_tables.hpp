#pragma once

#include <string>
#include <vector>

#include "bench/result.hpp"

namespace latcrypt::bench::paper {

/// A parameter set of the two papers on key-policy encryption, with all the times that they give for it.
struct TreeSet {
  struct Times {
    std::string op;
    std::vector<Published> published;
  };

  std::string name;
  std::size_t attributes;
  std::size_t leaves;
  unsigned log_q;
  std::size_t n;
  unsigned base_bits;
  std::vector<Times> times;
};

std::vector<TreeSet> tree_sets();

}  // namespace latcrypt::bench::paper
