#include <algorithm>
#include <array>

#include "backend/host/host_backend.hpp"

namespace latcrypt::host {
namespace {

/// out += matrix D, for the column D of digits at hand. `out` has one element for each row of `matrix`.
struct Target {
  Batch out;
  Batch matrix;
};

/// The fused gadget product of one element. Its digits are cut, transformed and used while they are in the
/// cache.
class ColumnProduct {
 public:
  ColumnProduct(const Kernels& kernels, const Gadget& gadget, BufferPool& pool)
      : kernels_(kernels),
        gadget_(gadget),
        scratch_(pool.take(std::min(kMaxTerms, gadget.k()) * gadget.ring().n() * sizeof(std::uint32_t))) {}

  void operator()(Batch in, bool negate, std::span<const Target> targets) const {
    for (std::size_t j = 0; j < gadget_.ring().primes().size(); ++j) {
      const Prime& prime = gadget_.ring().primes()[j];
      for (std::size_t first = 0; first < gadget_.k(); first += kMaxTerms) {
        const std::size_t count = std::min(kMaxTerms, gadget_.k() - first);
        for (std::size_t m = 0; m < count; ++m) {
          const Digit& digit = gadget_.digits()[first + m];
          kernels_.cut_digit(digit, slot(m), in.residues(0, digit.prime), prime.p, negate, prime.n);
          kernels_.forward(prime, slot(m));
        }
        for (const Target& target : targets) accumulate(target, j, first, count);
      }
    }
  }

 private:
  [[nodiscard]] std::uint32_t* slot(std::size_t m) const {
    return scratch_.as<std::uint32_t>() + m * gadget_.ring().n();
  }

  void accumulate(const Target& target, std::size_t j, std::size_t first, std::size_t count) const {
    std::array<Term, kMaxTerms> terms{};
    for (std::size_t row = 0; row < target.out.count; ++row) {
      for (std::size_t m = 0; m < count; ++m) {
        terms[m] = {target.matrix.residues(row * gadget_.k() + first + m, j), slot(m)};
      }
      kernels_.dot(gadget_.ring().primes()[j], target.out.residues(row, j), {terms.data(), count});
    }
  }

  const Kernels& kernels_;
  const Gadget& gadget_;
  Buffer scratch_;
};

}  // namespace

void HostBackend::gadget_product(Batch out, Batch matrix, Batch in, const Gadget& gadget) {
  const std::size_t rows = matrix.count / gadget.k();
  threads_.for_each(in.count, [&](std::size_t i) {
    const Target target{out.slice(i * rows, rows), matrix};
    ColumnProduct(kernels_, gadget, pool_)(in.slice(i, 1), false, {&target, 1});
  });
}

void HostBackend::horner(const Horner& chains) {
  const Ring& ring = chains.gadget->ring();
  const std::vector<Prime>& primes = ring.primes();
  threads_.for_each(chains.values.count, [&](std::size_t chain) {
    const std::size_t group = chain / chains.columns;
    const std::size_t column = chain % chains.columns;
    const std::size_t rows = group == 0 ? chains.probe.count / chains.gadget->k() : 0;
    const auto term = [&](std::size_t t) {
      return chains.terms.slice((group * (chains.steps + 1) + t) * chains.columns + column, 1);
    };

    const Buffer scratch = pool_.take((1 + rows) * ring.element_bytes());
    const Batch previous{&ring, scratch.as<std::uint32_t>(), 1};
    const Batch trace = previous.slice(1, rows);
    const Batch value = chains.values.slice(chain, 1);
    const std::array<Target, 2> targets{Target{value, chains.row}, Target{trace, chains.probe}};
    const ColumnProduct product(kernels_, *chains.gadget, pool_);

    copy(value, term(chains.steps));
    for (std::size_t t = chains.steps; t-- > 0;) {
      for (std::size_t row = 0; row < rows; ++row) {
        copy(previous, trace.slice(row, 1));
        std::fill_n(trace.residues(row, 0), ring.words(), 0);
        for (std::size_t j = 0; j < primes.size(); ++j) {
          const Term scaled{previous.residues(0, j), chains.factor.residues(0, j)};
          kernels_.dot(primes[j], trace.residues(row, j), {&scaled, 1});
        }
      }
      copy(previous, value);
      for (std::size_t j = 0; j < primes.size(); ++j) kernels_.inverse(primes[j], previous.residues(0, j));
      copy(value, term(t));
      product(previous, true, targets);
    }
    for (std::size_t row = 0; row < rows; ++row) {
      add(chains.traces.slice(row * chains.columns + column, 1), trace.slice(row, 1), false);
    }
  });
}

}  // namespace latcrypt::host
