#include "lattice/security.hpp"

#include <array>

namespace latcrypt::lattice {
namespace {

constexpr std::array<unsigned, 3> kLevels{128, 192, 256};

struct Row {
  std::size_t n;
  std::array<unsigned, kLevels.size()> largest_log_q;
};

// The figures are the lattice estimator's, under its default cost model. A larger degree is at least as hard
// as the last row.
constexpr std::array kTable{Row{1024, {28, 20, 15}}, Row{2048, {55, 38, 30}}, Row{4096, {108, 75, 58}},
                            Row{8192, {216, 149, 116}}};

Row row_for(std::size_t n) {
  Row best{};
  for (const Row& row : kTable) {
    if (row.n <= n) best = row;
  }
  return best;
}

}  // namespace

unsigned largest_log_q(std::size_t n) { return row_for(n).largest_log_q[0]; }

unsigned security_bits(const Ring& ring) {
  unsigned bits = 0;
  for (std::size_t level = 0; level < kLevels.size(); ++level) {
    if (ring.log_q() <= row_for(ring.n()).largest_log_q[level]) bits = kLevels[level];
  }
  return bits;
}

}  // namespace latcrypt::lattice
