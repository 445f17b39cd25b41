#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "backend/algebra.hpp"

// These operations take operands that lie apart, so that one batch can serve many ciphertexts.
namespace latcrypt {

/// Element i is exactly uniform, and depends on streams[i] alone. The ring has two primes.
Ntt hash_to_ring(const Algebra& algebra, std::span<const Stream> streams);

/// Adds noise from streams[i] to the first `length` coefficients of element i.
Coeffs with_noise(Coeffs&& polys, const Noise& noise, std::span<const Stream> streams, std::size_t length);

/// Collects terms for a row of sums, and computes them all at once. A term's elements must live until then.
template <Form F>
class Sums {
 public:
  explicit Sums(const Algebra& algebra) : algebra_(algebra) {}

  void add(std::size_t sum, View<F> element) { terms_.push_back({sum, words_of(element), nullptr}); }
  void add(std::size_t sum, View<F> left, View<F> right) requires(F == Form::ntt) {
    terms_.push_back({sum, words_of(left), words_of(right)});
  }

  /// Adds sum i to out[i].
  void add_to(Polys<F>& out);
  [[nodiscard]] Polys<F> first(std::size_t count) {
    Polys<F> out = algebra_.zeros<F>(count);
    add_to(out);
    return out;
  }

 private:
  [[nodiscard]] const std::uint32_t* words_of(View<F> element) const {
    require_shape(element.size() == 1 && &element.backend() == &algebra_.backend() &&
                  &element.ring() == &algebra_.ring());
    return element.batch().words;
  }

  Algebra algebra_;
  std::vector<GatheredProduct> terms_;  ///< A plain element has no right factor.
};

/// Unpacks one rounded element from each string. A field that is too large stands for its value modulo q, so
/// the caller must check the bytes in another way.
Coeffs unpack_unchecked(const Algebra& algebra, std::span<const ByteView> elements, const Packing& packing);

/// Unpacks one element from each string of signed fields, as Backend::unpack_signed reads them.
Coeffs unpack_signed(const Algebra& algebra, std::span<const ByteView> elements, unsigned bits);

/// Packs the elements, and calls take(i, the bytes of element i) on any thread. The bytes are then wiped.
void pack_each(CoeffsView in, const Packing& packing, const std::function<void(std::size_t, ByteView)>& take);

}  // namespace latcrypt
