#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "backend/backend.hpp"

namespace latcrypt {

/// Products need the transform form; digits, rounding and noise need coefficients. The type says which it is.
enum class Form { coeff, ntt };

/// A mismatch of shapes is a bug in a scheme, never bad input.
inline void require_shape(bool holds) {
  if (!holds) throw std::logic_error("the shapes of an operation's operands do not match");
}

/// A View names some adjacent elements of R_q on a back end: a vector, or a matrix by rows. It owns and
/// changes nothing.
template <Form F>
class View {
 public:
  View() = default;
  View(Backend& backend, Batch batch) : backend_(&backend), batch_(batch) {}

  [[nodiscard]] std::size_t size() const { return batch_.count; }
  [[nodiscard]] Backend& backend() const { return *backend_; }
  [[nodiscard]] const Ring& ring() const { return *batch_.ring; }
  [[nodiscard]] Batch batch() const { return batch_; }

  [[nodiscard]] View slice(std::size_t first, std::size_t count) const {
    require_shape(first + count <= size());
    return {*backend_, batch_.slice(first, count)};
  }
  View operator[](std::size_t i) const { return slice(i, 1); }

  /// Says whether the two have the same back end and ring.
  template <Form G>
  [[nodiscard]] bool matches(View<G> other) const {
    return backend_ == &other.backend() && batch_.ring == &other.ring();
  }

 private:
  Backend* backend_ = nullptr;
  Batch batch_;
};

/// Factors make one term of a sum of matrix products: (rows x inner) times (inner x columns).
struct Factors {
  View<Form::ntt> left;
  View<Form::ntt> right;
  std::size_t inner = 1;

  [[nodiscard]] std::size_t entries() const { return left.size() / inner * (right.size() / inner); }
};

/// Polys is a View that owns its elements, and wipes them when it is destroyed. It must not outlive its back
/// end.
template <Form F>
class Polys : public View<F> {
 public:
  Polys() = default;
  /// Makes `count` zero elements.
  Polys(Backend& backend, const Ring& ring, std::size_t count)
      : Polys(backend, ring, count, backend.allocate(count * ring.element_bytes())) {}
  /// Copies the elements.
  explicit Polys(View<F> other) : Polys(other.backend(), other.ring(), other.size()) { assign(0, other); }
  explicit Polys(const Polys& other) : Polys(static_cast<View<F>>(other)) {}

  Polys(Polys&& other) noexcept { *this = std::move(other); }
  Polys& operator=(Polys&& other) noexcept {
    View<F>::operator=(std::exchange<View<F>>(other, {}));
    memory_ = std::move(other.memory_);
    return *this;
  }
  ~Polys() = default;

  /// Overwrites elements from `first` on.
  void assign(std::size_t first, View<F> from) { this->backend().copy(place(first, from), from.batch()); }

  Polys& operator+=(View<F> other) { return add(other, false); }
  Polys& operator-=(View<F> other) { return add(other, true); }

  /// Adds a sum of matrix products, which have equally many entries, to the elements from `first` on.
  Polys& add_products(std::span<const Factors> terms, std::size_t first = 0) requires(F == Form::ntt) {
    if (terms.empty()) return *this;
    const View<F> out = this->slice(first, terms.front().entries());
    std::vector<Product> products;
    products.reserve(terms.size());
    for (const Factors& term : terms) {
      require_shape(out.matches(term.left) && out.matches(term.right) && term.left.size() % term.inner == 0 &&
                    term.right.size() % term.inner == 0 && term.entries() == out.size());
      products.push_back({term.left.batch(), term.right.batch(), term.inner});
    }
    this->backend().multiply(out.batch(), products);
    return *this;
  }

  /// Adds a public (size() x in.size()) integer matrix times `in`, on the first `length` positions.
  Polys& add_combinations(std::span<const std::int64_t> scalars, View<F> in, std::size_t length) {
    require_shape(this->matches(in) && scalars.size() == this->size() * in.size() && length <= in.ring().n());
    this->backend().combine(this->batch(), scalars, in.batch(), length);
    return *this;
  }

  /// Adds noise to the first `length` coefficients of each element; element i reads stream.at(i).
  Polys& add_noise(const Noise& noise, const Stream& stream, std::size_t length) requires(F == Form::coeff) {
    require_shape(length <= this->ring().n());
    this->backend().add_noise(this->batch(), noise, stream, length);
    return *this;
  }
  Polys& add_noise(const Noise& noise, const Stream& stream) {
    return add_noise(noise, stream, this->ring().n());
  }

  /// Adds scale * values to the first values.size() / size() coefficients of each element.
  Polys& add_integers(std::span<const std::int64_t> values,
                      const Residues& scale) requires(F == Form::coeff) {
    require_shape(values.size() % this->size() == 0 && values.size() <= this->size() * this->ring().n() &&
                  scale.size() == this->ring().primes().size());
    this->backend().add_integers(this->batch(), values, scale);
    return *this;
  }

  friend Polys<Form::ntt> to_ntt(Polys<Form::coeff>&& polys);
  friend Polys<Form::coeff> to_coeff(Polys<Form::ntt>&& polys);

 private:
  Polys(Backend& backend, const Ring& ring, std::size_t count, Buffer memory)
      : View<F>(backend, {&ring, memory.as<std::uint32_t>(), count}), memory_(std::move(memory)) {}

  Batch place(std::size_t first, View<F> other) const {
    require_shape(this->matches(other));
    return this->slice(first, other.size()).batch();
  }

  Polys& add(View<F> other, bool negate) {
    require_shape(other.size() == this->size());
    this->backend().add(place(0, other), other.batch(), negate);
    return *this;
  }

  Buffer memory_;
};

using Ntt = Polys<Form::ntt>;
using Coeffs = Polys<Form::coeff>;
using NttView = View<Form::ntt>;
using CoeffsView = View<Form::coeff>;

/// These transform in place, so the argument is used up.
Ntt to_ntt(Coeffs&& polys);
Coeffs to_coeff(Ntt&& polys);

template <Form F>
Polys<F> operator+(Polys<F>&& left, View<F> right) {
  return std::move(left += right);
}

template <Form F>
Polys<F> operator-(Polys<F>&& left, View<F> right) {
  return std::move(left -= right);
}

/// Returns a sum of matrix products.
Ntt sum_of_products(std::span<const Factors> terms);
inline Ntt sum_of_products(std::initializer_list<Factors> terms) {
  return sum_of_products({terms.begin(), terms.size()});
}

/// Multiplies every element of `left` by every element of `right`, by rows. With one element, that scales the
/// other side.
inline Ntt operator*(NttView left, NttView right) { return sum_of_products({{left, right}}); }

inline Ntt dot(NttView left, NttView right) {
  require_shape(left.size() == right.size());
  return sum_of_products({{left, right, left.size()}});
}

/// Multiplies a public integer matrix of in.size() columns by `in`. Positions from `length` on are zero.
template <Form F>
Polys<F> combine(std::span<const std::int64_t> scalars, View<F> in, std::size_t length) {
  Polys<F> out(in.backend(), in.ring(), scalars.size() / in.size());
  return std::move(out.add_combinations(scalars, in, length));
}

template <Form F>
Polys<F> combine(std::span<const std::int64_t> scalars, View<F> in) {
  return combine(scalars, in, in.ring().n());
}

/// Returns the constant coefficient of each element of `left` times the one element `right`, without a
/// transform. The results are constants of `ring`, which has the same primes and may be far smaller.
Coeffs constant_terms(NttView left, NttView right, const Ring& ring);

/// Returns matrix G^-1(in), transposed: each element of `in` gives one result for each of the matrix's rows
/// of k.
Ntt gadget_product(NttView matrix, CoeffsView in, const Gadget& gadget);

/// Concatenates the parts.
template <Form F>
Polys<F> join(std::initializer_list<View<F>> parts) {
  std::size_t count = 0;
  for (const View<F>& part : parts) count += part.size();
  Polys<F> all(parts.begin()->backend(), parts.begin()->ring(), count);
  count = 0;
  for (const View<F>& part : parts) all.assign(std::exchange(count, count + part.size()), part);
  return all;
}

}  // namespace latcrypt
