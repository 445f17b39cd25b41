#pragma once

#include "bench/counting_backend.hpp"

namespace latcrypt::bench {

/// Estimates an operation's floor: the time that its counted work would take if each kernel ran as fast as it
/// does alone, on a batch that suits the back end's slices.
class Floor {
 public:
  explicit Floor(Backend& backend) : backend_(backend) {}

  double seconds(const Work& work);

 private:
  double unit_seconds(Kernel kernel, const Ring* ring);
  double measure(Kernel kernel, const Ring& ring);

  Backend& backend_;
  Work unit_seconds_;
};

}  // namespace latcrypt::bench
