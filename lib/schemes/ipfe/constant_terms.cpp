#include "ipfe/constant_terms.hpp"

#include "ipfe/slices.hpp"

namespace latcrypt::ipfe {
namespace {

constexpr std::size_t kPieceSlots = 256;

// Cuts the elements into the columns of a matrix, from column `first` on: piece m of each goes in row m.
void cut_into(NttView matrix, std::size_t first, NttView elements) {
  const std::size_t rows = elements.ring().n() / kPieceSlots;
  const std::size_t columns = matrix.size() / rows;
  const Secret<std::uint32_t> words = residues(elements);
  Secret<std::uint32_t> row(words.size() / rows);
  for (std::size_t m = 0; m < rows; ++m) {
    for (std::size_t at = 0; at < row.size(); at += kPieceSlots)
      std::copy_n(&words[at * rows + m * kPieceSlots], kPieceSlots, &row[at]);
    matrix.backend().upload(matrix.slice(m * columns + first, elements.size()).batch(), row);
  }
}

}  // namespace

ConstantTerms::ConstantTerms(NttView elements) {
  const Ring& ring = elements.ring();
  const Algebra algebra(elements.backend(), ring);
  const std::size_t each = ring.n() / kPieceSlots;
  pieces_ = Ntt(algebra.backend(), Ring::get(kPieceSlots, ring.prime_values()), elements.size() * each);

  // The small transform divides by its own degree only.
  Residues share;
  for (const Prime& prime : ring.primes()) share.push_back(prime.invert(static_cast<std::uint32_t>(each)));
  const std::int64_t one = 1;
  const Ntt scale = to_ntt(std::move(algebra.zeros<Form::coeff>(1).add_integers({&one, 1}, share)));
  for_each_slice(elements.size(), slice_size(algebra), [&](std::size_t first, std::size_t count) {
    cut_into(pieces_, first, elements.slice(first, count) * scale);
  });
}

Coeffs ConstantTerms::times(NttView r) const {
  const Ntt r_pieces(r.backend(), pieces_.ring(), r.ring().n() / kPieceSlots);
  cut_into(r_pieces, 0, r);
  return to_coeff(sum_of_products({{r_pieces, pieces_, r_pieces.size()}}));
}

}  // namespace latcrypt::ipfe
