#include <algorithm>
#include <array>
#include <optional>

#include "backend/host/host_backend.hpp"

namespace latcrypt::host {
namespace {

/// out = start + matrix D, for the column D of digits at hand. Both have one element for each row of
/// `matrix`.
struct Target {
  Batch out;
  Batch start;
  Batch matrix;
};

/// Modulo its own prime, the lowest digit of G^-1(-h) is -h less the higher digits at their places. So where
/// the transform of h is known, that digit needs none: this is the matrix that takes h in its stead.
class RebasedMatrix {
 public:
  RebasedMatrix(const Kernels& kernels, const Gadget& gadget, BufferPool& pool, Batch matrix)
      : memory_(pool.take(matrix.count * gadget.ring().element_bytes())),
        batch_{&gadget.ring(), memory_.as<std::uint32_t>(), matrix.count} {
    std::copy_n(matrix.words, matrix.count * gadget.ring().words(), batch_.words);
    for (std::size_t i = 0, lowest = 0; i < matrix.count; ++i) {
      const Digit& digit = gadget.digits()[i % gadget.k()];
      const Prime& prime = gadget.ring().primes()[digit.prime];
      if (digit.shift == 0) lowest = i;
      // The lowest entry is negated by taking it off twice.
      const std::uint32_t times = i == lowest ? 2 : prime.reduce(std::uint64_t{1} << digit.shift);
      const ScaledTerm term{matrix.residues(lowest, digit.prime), prime.p - times};
      kernels.scaled_sum(prime, batch_.residues(i, digit.prime), {&term, 1}, 0, prime.n);
    }
  }

  [[nodiscard]] Batch batch() const { return batch_; }

 private:
  Buffer memory_;
  Batch batch_;
};

/// Computes the fused gadget product of one element. Its digits are cut, transformed and used while they are
/// in the cache.
class ColumnProduct {
 public:
  ColumnProduct(const Kernels& kernels, const Gadget& gadget, BufferPool& pool)
      : kernels_(kernels),
        gadget_(gadget),
        scratch_(pool.take(std::min(kMaxTerms, gadget.k()) * gadget.ring().n() * sizeof(std::uint32_t))) {}

  /// D is G^-1(in). Given the transform of `in` too, D is G^-1(-in), and each matrix is a RebasedMatrix.
  void operator()(Batch in, std::optional<Batch> transformed, std::span<const Target> targets) const {
    for (std::size_t j = 0; j < gadget_.ring().primes().size(); ++j) {
      const Prime& prime = gadget_.ring().primes()[j];
      for (std::size_t first = 0; first < gadget_.k(); first += kMaxTerms) {
        const std::size_t count = std::min(kMaxTerms, gadget_.k() - first);
        std::array<Term, kMaxTerms> terms{};
        for (std::size_t m = 0; m < count; ++m) {
          const Digit& digit = gadget_.digits()[first + m];
          if (transformed && digit.prime == j && digit.shift == 0) {
            terms[m].left = transformed->residues(0, j);
            continue;
          }
          std::uint32_t* slot = scratch_.as<std::uint32_t>() + m * prime.n;
          kernels_.cut_digit(digit, slot, in.residues(0, digit.prime), prime.p, transformed.has_value(),
                             prime.n);
          kernels_.forward_loosely(prime, slot);
          terms[m].left = slot;
        }
        for (const Target& target : targets) accumulate(target, j, first, {terms.data(), count});
      }
    }
  }

 private:
  void accumulate(const Target& target, std::size_t j, std::size_t first, std::span<Term> terms) const {
    const Batch start = first == 0 ? target.start : target.out;
    for (std::size_t row = 0; row < target.out.count; ++row) {
      for (std::size_t m = 0; m < terms.size(); ++m)
        terms[m].right = target.matrix.residues(row * gadget_.k() + first + m, j);
      kernels_.dot(gadget_.ring().primes()[j], target.out.residues(row, j), start.residues(row, j), terms,
                   /*loose=*/true);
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
    const Target target{out.slice(i * rows, rows), out.slice(i * rows, rows), matrix};
    ColumnProduct(kernels_, gadget, pool_)(in.slice(i, 1), std::nullopt, {&target, 1});
  });
}

void HostBackend::horner(const Horner& chains) {
  const Ring& ring = chains.gadget->ring();
  const std::vector<Prime>& primes = ring.primes();
  const RebasedMatrix rebased_row(kernels_, *chains.gadget, pool_, chains.row);
  const RebasedMatrix rebased_probe(kernels_, *chains.gadget, pool_, chains.probe);
  threads_.for_each(chains.values.count, [&](std::size_t chain) {
    const std::size_t group = chain / chains.columns;
    const std::size_t column = chain % chains.columns;
    const std::size_t rows = group == 0 ? chains.probe.count / chains.gadget->k() : 0;
    const auto term = [&](std::size_t t) {
      return chains.terms.slice((group * (chains.steps + 1) + t) * chains.columns + column, 1);
    };

    const Buffer scratch = pool_.take((4 + rows) * ring.element_bytes());
    const Batch all{&ring, scratch.as<std::uint32_t>(), 4 + rows};
    const Batch zero = all.slice(2, 1);
    const Batch coefficients = all.slice(3, 1);
    const Batch trace = all.slice(4, rows);
    const ColumnProduct product(kernels_, *chains.gadget, pool_);

    Batch h = term(chains.steps);
    for (std::size_t t = chains.steps; t-- > 0;) {
      for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t j = 0; j < primes.size(); ++j) {
          const Term scaled{trace.residues(row, j), chains.factor.residues(0, j)};
          kernels_.dot(primes[j], trace.residues(row, j), zero.residues(0, j), {&scaled, 1}, /*loose=*/false);
        }
      }
      copy(coefficients, h);
      for (std::size_t j = 0; j < primes.size(); ++j)
        kernels_.inverse(primes[j], coefficients.residues(0, j));
      const Batch next = all.slice(t % 2, 1);
      product(coefficients, h,
              std::array{Target{next, term(t), rebased_row.batch()},
                         Target{trace, trace, rebased_probe.batch()}});
      h = next;
    }
    copy(chains.values.slice(chain, 1), h);
    for (std::size_t row = 0; row < rows; ++row) {
      add(chains.traces.slice(row * chains.columns + column, 1), trace.slice(row, 1), false);
    }
  });
}

}  // namespace latcrypt::host
