#pragma once

#include <map>
#include <utility>
#include <vector>

#include "cuda/kernels/parameters.hpp"
#include "cuda/transfers.hpp"

namespace latcrypt::cuda {

/// This is the smallest transform that fills a warp.
inline constexpr unsigned kLeastLogDegree = 9;

/// Keeps the twiddles and digits on the card. Each table is sent at its first use, and stays.
class Tables {
 public:
  Tables(BufferPool& pool, Transfers& transfers) : pool_(pool), transfers_(transfers) {}

  const DeviceRing& of(const Ring& ring);
  const DeviceGadget& of(const Gadget& gadget);

 private:
  DeviceRing describe(const Ring& ring);
  template <class T>
  const T* keep(const std::vector<T>& table);

  BufferPool& pool_;
  Transfers& transfers_;
  std::vector<Buffer> kept_;
  std::map<const Ring*, DeviceRing> rings_;
  std::map<std::pair<const Ring*, unsigned>, DeviceGadget> gadgets_;
};

}  // namespace latcrypt::cuda
