#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "backend/buffer.hpp"
#include "backend/noise.hpp"
#include "base/coins.hpp"
#include "base/thread_pool.hpp"
#include "ring/gadget.hpp"
#include "ring/mixed_radix.hpp"
#include "ring/packing.hpp"

namespace latcrypt {

/// A Batch is `count` adjacent ring elements in a back end's memory, which the host may be unable to read.
/// Between operations every word is a residue below its prime, in the order that Prime defines.
struct Batch {
  const Ring* ring = nullptr;
  std::uint32_t* words = nullptr;
  std::size_t count = 0;

  [[nodiscard]] Batch slice(std::size_t first, std::size_t size) const {
    return {ring, words + first * ring->words(), size};
  }
  /// Returns the n residues of one element modulo one prime.
  [[nodiscard]] std::uint32_t* residues(std::size_t element, std::size_t prime) const {
    return words + element * ring->words() + prime * ring->n();
  }
};

/// A Product multiplies a (rows x inner) matrix by an (inner x columns) one. Both are row-major and in
/// transform form.
struct Product {
  Batch left;
  Batch right;
  std::size_t inner = 1;

  [[nodiscard]] std::size_t rows() const { return left.count / inner; }
  [[nodiscard]] std::size_t columns() const { return right.count / inner; }
};

/// This is one product in a batch of sums. Each factor is one element, which may lie in any batch of the same
/// ring.
struct GatheredProduct {
  std::size_t sum;  ///< It belongs to the sum of this number.
  const std::uint32_t* left;
  const std::uint32_t* right;
};

/// A Horner describes chains of gadget products, all in transform form. Each column of each group follows
/// Horner's rule on its own:
///
///     h = terms[steps]; trace = 0
///     for t from steps - 1 down to 0:
///         D = G^-1(-h);  h = terms[t] + row D;  trace = trace factor + probe D
struct Horner {
  const Gadget* gadget = nullptr;
  std::size_t steps = 0;
  std::size_t columns = 0;
  Batch terms;   ///< groups x (steps + 1) x columns
  Batch row;     ///< k
  Batch values;  ///< groups x columns; overwritten with the final h

  /// The first group alone is traced, and only when `probe` is not empty.
  Batch probe;   ///< rows x k
  Batch factor;  ///< 1
  Batch traces;  ///< rows x columns; the final trace is added to it
};

/// A Backend does all the arithmetic that the schemes use, on whole batches. Every back end gives the same
/// bits.
///
/// Schemes call it through Polys and Algebra, which check the shapes. No output overlaps an input, and no
/// batch is empty. Operations take effect in the order of the calls; a device may run them later, but has
/// read its host arguments, and written its host results, when the call returns. Any thread may call.
///
/// Time and memory addresses depend on shapes and on `scalars` alone, never on an element, a stream or
/// `values`.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Its owner will start no more work on it, so what is cached for it may go. Any thread may ask.
  void retire() { retired_ = true; }
  [[nodiscard]] bool retired() const { return retired_; }

  /// The name is "reference", "cpu" or "cuda".
  [[nodiscard]] virtual std::string_view name() const = 0;
  /// Names the instruction set or the card.
  [[nodiscard]] virtual std::string hardware() const = 0;
  /// A long job is cut into slices of this size, which fits the caches or fills the device.
  [[nodiscard]] virtual std::size_t slice_bytes() const = 0;
  /// This many threads should share slice_bytes(), each with a slice of its own.
  [[nodiscard]] virtual unsigned slices_at_once() const = 0;
  /// A device stays busy if this many threads each prepare a whole slice while it works on another's.
  [[nodiscard]] virtual unsigned feeding_threads() const { return 1; }
  /// Says whether a device has run out of its own memory, and is working slowly in the host's.
  [[nodiscard]] virtual bool has_spilled() const { return false; }
  /// The host's own loops run on these threads.
  virtual ThreadPool& threads() = 0;

  /// Returns zeroed memory for batches. It is wiped when given back, and must not outlive the back end.
  virtual Buffer allocate(std::size_t bytes) = 0;
  /// Returns zeroed host memory on the same terms. Any host memory may be passed below, but this moves
  /// fastest.
  virtual Buffer allocate_host(std::size_t bytes) = 0;
  /// Waits for every earlier operation. Only timing needs it.
  virtual void finish() = 0;

  virtual void upload(Batch out, std::span<const std::uint32_t> words) = 0;
  virtual void download(std::span<std::uint32_t> words, Batch in) = 0;
  virtual void copy(Batch out, Batch in) = 0;

  /// These turn coefficients into transform form, and back, in place.
  virtual void forward(Batch batch) = 0;
  virtual void inverse(Batch batch) = 0;

  /// Adds `in` to `out`, or subtracts it.
  virtual void add(Batch out, Batch in, bool negate) = 0;
  /// Adds the sum of the products to `out`. Each has out.count entries, whatever its shape.
  virtual void multiply(Batch out, std::span<const Product> products) = 0;
  /// Adds coefficient 0 of left[i] right to that of out[i]. Both factors are in transform form, and `right`
  /// is one element. `out` holds coefficients, and its ring may have another degree over the same primes.
  virtual void add_constant_terms(Batch out, Batch left, Batch right) = 0;
  /// out += scalars in, for a public (out.count x in.count) integer matrix, on the first `length` positions.
  virtual void combine(Batch out, std::span<const std::int64_t> scalars, Batch in, std::size_t length) = 0;

  /// out += matrix G^-1(in). `matrix` is (rows x k) and `out` is (in.count x rows), both in transform form:
  /// each element of `in`, which holds coefficients, gives `rows` adjacent results.
  virtual void gadget_product(Batch out, Batch matrix, Batch in, const Gadget& gadget) = 0;
  virtual void horner(const Horner& chains) = 0;

  /// Overwrites element i with uniform residues, from stream.at(i) with the prime's number as the part.
  virtual void uniform(Batch out, const Stream& stream) = 0;
  /// Adds noise to the first `length` coefficients of element i, from stream.at(i) with the level as the
  /// part.
  virtual void add_noise(Batch out, const Noise& noise, const Stream& stream, std::size_t length) = 0;
  /// Adds scale * values to the first values.size() / out.count coefficients of each element.
  virtual void add_integers(Batch out, std::span<const std::int64_t> values, const Residues& scale) = 0;

  /// Rounds the first out.size() / in.count coefficients of each element.
  virtual void round(std::span<std::uint64_t> out, Batch in, const Rounder& rounder) = 0;
  virtual void pack(ByteSpan out, Batch in, const Packing& packing) = 0;
  /// Fills a zeroed batch. Returns false if a field is too large or padding is not zero. Rounded elements
  /// then hold their fields' values modulo q, and others are unspecified.
  [[nodiscard]] virtual bool unpack(Batch out, ByteView in, const Packing& packing) = 0;

  // The operations below let one batch serve many ciphertexts. Their defaults are built from those above, so
  // a back end overrides them only for speed.

  /// Overwrites element i with an exactly uniform one from streams[i], in a ring of two primes. Its time
  /// depends on the words that it rejects, which tell nothing about the result.
  virtual void hash_to_ring(Batch out, std::span<const Stream> streams);
  /// Works as add_noise does, but element i reads streams[i].
  virtual void add_noise_each(Batch out, const Noise& noise, std::span<const Stream> streams,
                              std::size_t length);
  /// Adds each product to its element of `out`. The products are sorted by their sums.
  virtual void multiply_gathered(Batch out, std::span<const GatheredProduct> products);
  /// Fills a zeroed batch from n fields an element, each of which is a coefficient plus 2^(bits - 1). The
  /// fields have 2 to 60 bits, lowest bit first, and n is 32 or more.
  virtual void unpack_signed(Batch out, ByteView in, unsigned bits);

 private:
  std::atomic<bool> retired_ = false;
};

}  // namespace latcrypt
