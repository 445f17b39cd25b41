#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "backend/backend.hpp"

namespace latcrypt::bench {

/// A floor counts these kinds of work. The unit is one ring element, except for the last three.
enum class Kernel {
  transform,
  product,       ///< The first product of a sum bears the cost of its reduction.
  next_product,  ///< The other products of a sum need no reduction.
  scaling,       ///< A product with an integer counts as one, and so does an addition.
  uniform,
  binomial,
  gaussian,  ///< Each level of a wide Gaussian counts as one.
  packing,
  unpacking,
  rounding,
  real_coefficient,  ///< The unit is one coefficient of a floating-point transform.
  shifted_sample,
  hashed_byte,
};

/// Maps a kernel and a ring to an amount of work. For the last three kernels the ring is null.
using Work = std::map<std::pair<Kernel, const Ring*>, double>;

/// Forwards every call to another back end, and counts the work between start() and stop().
class CountingBackend final : public Backend {
 public:
  explicit CountingBackend(Backend& inner) : inner_(inner) {}

  void start();
  /// Returns the work since start().
  Work stop();

  [[nodiscard]] std::string_view name() const override { return inner_.name(); }
  [[nodiscard]] std::string hardware() const override { return inner_.hardware(); }
  [[nodiscard]] std::size_t slice_bytes() const override { return inner_.slice_bytes(); }
  [[nodiscard]] unsigned slices_at_once() const override { return inner_.slices_at_once(); }
  [[nodiscard]] unsigned feeding_threads() const override { return inner_.feeding_threads(); }
  ThreadPool& threads() override { return inner_.threads(); }
  Buffer allocate(std::size_t bytes) override { return inner_.allocate(bytes); }
  Buffer allocate_host(std::size_t bytes) override { return inner_.allocate_host(bytes); }
  void finish() override { inner_.finish(); }
  void upload(Batch out, std::span<const std::uint32_t> words) override { inner_.upload(out, words); }
  void download(std::span<std::uint32_t> words, Batch in) override { inner_.download(words, in); }
  void copy(Batch out, Batch in) override { inner_.copy(out, in); }

  void forward(Batch batch) override;
  void inverse(Batch batch) override;
  void add(Batch out, Batch in, bool negate) override;
  void multiply(Batch out, std::span<const Product> products) override;
  void add_constant_terms(Batch out, Batch left, Batch right) override;
  void combine(Batch out, std::span<const std::int64_t> scalars, Batch in, std::size_t length) override;
  void gadget_product(Batch out, Batch matrix, Batch in, const Gadget& gadget) override;
  void horner(const Horner& chains) override;
  void uniform(Batch out, const Stream& stream) override;
  void add_noise(Batch out, const Noise& noise, const Stream& stream, std::size_t length) override;
  void add_integers(Batch out, std::span<const std::int64_t> values, const Residues& scale) override;
  void round(std::span<std::uint64_t> out, Batch in, const Rounder& rounder) override;
  void pack(ByteSpan out, Batch in, const Packing& packing) override;
  [[nodiscard]] bool unpack(Batch out, ByteView in, const Packing& packing) override;
  void hash_to_ring(Batch out, std::span<const Stream> streams) override;
  void add_noise_each(Batch out, const Noise& noise, std::span<const Stream> streams,
                      std::size_t length) override;
  void multiply_gathered(Batch out, std::span<const GatheredProduct> products) override;
  void unpack_signed(Batch out, ByteView in, unsigned bits) override;

 private:
  /// Counts `elements` elements of the ring of `like`. With a `length`, only so many positions of each count.
  void count(Kernel kernel, Batch like, std::size_t elements, std::optional<std::size_t> length = {});
  void count_sums(Batch like, std::size_t sums, std::size_t terms_each);

  Backend& inner_;
  bool counting_ = false;
  std::mutex mutex_;
  Work work_;
};

}  // namespace latcrypt::bench
