#pragma once

#include "backend/backend.hpp"
#include "backend/host/kernels.hpp"

namespace latcrypt::host {

/// Fewer positions of each element than this fill no register, so loops run across the elements instead.
inline constexpr std::size_t kShortLength = 16;

/// Hashes a stream to one element in host memory. `random` is room for n words, which the caller wipes.
void hash_to_element(const Kernels& kernels, Batch element, const Stream& stream, const Buffer& random);

/// A HostBackend works in host memory. It spreads a batch over threads, and leaves each polynomial to its
/// kernels.
class HostBackend final : public Backend {
 public:
  HostBackend(std::string_view name, const Kernels& kernels, unsigned threads);

  [[nodiscard]] std::string_view name() const override { return name_; }
  [[nodiscard]] std::string hardware() const override { return kernels_.instruction_set; }
  [[nodiscard]] std::size_t slice_bytes() const override;
  [[nodiscard]] unsigned slices_at_once() const override { return threads_.size(); }
  ThreadPool& threads() override { return threads_; }

  // memory.cpp
  Buffer allocate(std::size_t bytes) override { return pool_.take(bytes); }
  Buffer allocate_host(std::size_t bytes) override { return pool_.take(bytes); }
  void finish() override {}
  void upload(Batch out, std::span<const std::uint32_t> words) override;
  void download(std::span<std::uint32_t> words, Batch in) override;
  void copy(Batch out, Batch in) override;

  // linear.cpp
  void forward(Batch batch) override;
  void inverse(Batch batch) override;
  void add(Batch out, Batch in, bool negate) override;
  void multiply(Batch out, std::span<const Product> products) override;
  void multiply_gathered(Batch out, std::span<const GatheredProduct> products) override;
  void add_constant_terms(Batch out, Batch left, Batch right) override;
  void combine(Batch out, std::span<const std::int64_t> scalars, Batch in, std::size_t length) override;

  // gadget.cpp
  void gadget_product(Batch out, Batch matrix, Batch in, const Gadget& gadget) override;
  void horner(const Horner& chains) override;

  // sampling.cpp
  void uniform(Batch out, const Stream& stream) override;
  void add_noise(Batch out, const Noise& noise, const Stream& stream, std::size_t length) override;
  void hash_to_ring(Batch out, std::span<const Stream> streams) override;
  void add_noise_each(Batch out, const Noise& noise, std::span<const Stream> streams,
                      std::size_t length) override;

  // coding.cpp
  void add_integers(Batch out, std::span<const std::int64_t> values, const Residues& scale) override;
  void round(std::span<std::uint64_t> out, Batch in, const Rounder& rounder) override;
  void pack(ByteSpan out, Batch in, const Packing& packing) override;
  [[nodiscard]] bool unpack(Batch out, ByteView in, const Packing& packing) override;
  void unpack_signed(Batch out, ByteView in, unsigned bits) override;

 private:
  /// Calls body(element, j, prime j) for each polynomial of a batch, on all threads.
  template <class Body>
  void for_each_polynomial(Batch batch, const Body& body) {
    const std::vector<Prime>& primes = batch.ring->primes();
    for_each(batch.count * primes.size(), batch,
             [&](std::size_t i) { body(i / primes.size(), i % primes.size(), primes[i % primes.size()]); });
  }

  /// Runs a loop whose work grows with `batch`. Handing a small one to other threads would cost more than it
  /// saves.
  template <class Body>
  void for_each(std::size_t count, Batch batch, const Body& body) {
    constexpr std::size_t kLeastSharedWords = 16384;
    if (batch.count * batch.ring->words() >= kLeastSharedWords) return threads_.for_each(count, body);
    for (std::size_t i = 0; i < count; ++i) body(i);
  }

  std::string_view name_;
  const Kernels& kernels_;
  ThreadPool threads_;
  BufferPool pool_;
};

}  // namespace latcrypt::host
