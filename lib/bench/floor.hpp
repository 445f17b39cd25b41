#pragma once

#include "bench/counter.hpp"

namespace latcrypt::bench {

/// Prices counted work at the rate that each kernel reaches alone, on a batch of the back end's favourite
/// size.
class Floor {
 public:
  explicit Floor(Backend& backend) : backend_(backend) {}

  double seconds(const Work& work);

 private:
  double rate(Kernel kernel, const Ring* ring);
  double measure(Kernel kernel, const Ring& ring);

  Backend& backend_;
  Work seconds_each_;
};

}  // namespace latcrypt::bench
