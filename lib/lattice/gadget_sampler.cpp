#include "lattice/gadget_sampler.hpp"

#include <numeric>

#include "lattice/widths.hpp"

namespace latcrypt::lattice {
namespace {

double inner(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

std::int64_t plain_digit(const Gadget& gadget, std::uint32_t value, std::size_t place) {
  return (value >> (place * gadget.base_bits())) & (gadget.base() - 1);
}

// The basis is b e_i - e_(i+1), and last the digits of the prime.
std::vector<std::int64_t> basis_vector(const Gadget& gadget, std::size_t prime, std::size_t i) {
  std::vector<std::int64_t> vector(gadget.places(prime));
  if (i + 1 < vector.size()) {
    vector[i] = gadget.base();
    vector[i + 1] = -1;
    return vector;
  }
  for (std::size_t place = 0; place < vector.size(); ++place) {
    vector[place] = plain_digit(gadget, gadget.ring().primes()[prime].p, place);
  }
  return vector;
}

}  // namespace

// Every Gram-Schmidt length is between 1/2 and b + 1.
GadgetSampler::GadgetSampler(const Algebra& algebra, const Gadget& gadget, double smoothing)
    : algebra_(algebra), gadget_(gadget), integers_(smoothing, 2 * gadget_width(gadget, smoothing)) {
  for (std::size_t prime = 0; prime < gadget.ring().primes().size(); ++prime) {
    planes_.push_back(planes_for(prime, gadget_width(gadget, smoothing)));
  }
}

std::vector<GadgetSampler::Plane> GadgetSampler::planes_for(std::size_t prime, double width) const {
  std::vector<Plane> planes;
  std::vector<std::vector<double>> orthogonal;
  for (std::size_t i = 0; i < gadget_.places(prime); ++i) {
    const std::vector<std::int64_t> step = basis_vector(gadget_, prime, i);
    std::vector<double> rest(step.begin(), step.end());
    for (std::size_t j = 0; j < i; ++j) {
      const double share = inner(rest, planes[j].normal);
      for (std::size_t place = 0; place < rest.size(); ++place) rest[place] -= share * orthogonal[j][place];
    }
    orthogonal.push_back(rest);
    const double squared_length = inner(rest, rest);
    for (double& entry : rest) entry /= squared_length;
    planes.push_back({step, rest, integers_.width(width * width / squared_length)});
  }
  return planes;
}

void GadgetSampler::descend(const Plane& plane, std::int64_t* z, Draws& draws) const {
  const std::size_t n = gadget_.ring().n();
  const std::size_t places = plane.step.size();
  for (std::int64_t* column = z; column < z + n; ++column) {
    double centre = 0;
    for (std::size_t place = 0; place < places; ++place) {
      centre += static_cast<double>(column[place * n]) * plane.normal[place];
    }
    const std::int64_t multiple = draws.next(centre, plane.width);
    for (std::size_t place = 0; place < places; ++place) column[place * n] -= multiple * plane.step[place];
  }
}

Secret<std::int64_t> GadgetSampler::sample(CoeffsView u, const Coins& coins, Trace* trace) const {
  require_shape(u.size() == 1 && &u.ring() == &gadget_.ring());
  const std::size_t n = gadget_.ring().n();
  const Secret<std::uint32_t> target = residues(u);
  Draws draws(integers_, algebra_, coins.stream("gadget"), gadget_.k(), trace);

  Secret<std::int64_t> z(gadget_.k() * n);
  std::int64_t* digits = z.data();
  for (std::size_t prime = 0; prime < planes_.size(); ++prime) {
    const std::vector<Plane>& planes = planes_[prime];
    for (std::size_t place = 0; place < planes.size(); ++place) {
      for (std::size_t i = 0; i < n; ++i)
        digits[place * n + i] = plain_digit(gadget_, target[prime * n + i], place);
    }
    for (auto plane = planes.rbegin(); plane != planes.rend(); ++plane) descend(*plane, digits, draws);
    digits += planes.size() * n;
  }
  return z;
}

}  // namespace latcrypt::lattice
