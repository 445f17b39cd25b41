#pragma once

#include <atomic>
#include <mutex>

#include "backend/backend.hpp"
#include "cuda/device.hpp"
#include "cuda/open.hpp"
#include "cuda/tables.hpp"
#include "cuda/transfers.hpp"

namespace latcrypt::cuda {

/// A CudaBackend works in a card's memory. An operation queues its kernels, and waits only if it owes the
/// host a result.
class CudaBackend final : public Backend {
 public:
  CudaBackend(int device, unsigned threads, Use use);
  ~CudaBackend() override;

  [[nodiscard]] std::string_view name() const override { return "cuda"; }
  [[nodiscard]] std::string hardware() const override { return device_.name(); }
  [[nodiscard]] std::size_t slice_bytes() const override;
  [[nodiscard]] unsigned slices_at_once() const override { return 1; }
  [[nodiscard]] unsigned feeding_threads() const override;
  [[nodiscard]] bool has_spilled() const override { return spilled_; }
  ThreadPool& threads() override { return threads_; }

  // cuda_backend.cpp
  Buffer allocate(std::size_t bytes) override { return device_pool_.take(bytes); }
  Buffer allocate_host(std::size_t bytes) override { return pinned_pool_.take(bytes); }
  void finish() override;
  void upload(Batch out, std::span<const std::uint32_t> words) override;
  void download(std::span<std::uint32_t> words, Batch in) override;
  void copy(Batch out, Batch in) override;

  // kernels/transform.cu
  void forward(Batch batch) override;
  void inverse(Batch batch) override;

  // kernels/linear.cu
  void add(Batch out, Batch in, bool negate) override;
  void multiply(Batch out, std::span<const Product> products) override;
  void multiply_gathered(Batch out, std::span<const GatheredProduct> products) override;
  void add_constant_terms(Batch out, Batch left, Batch right) override;
  void combine(Batch out, std::span<const std::int64_t> scalars, Batch in, std::size_t length) override;

  // kernels/gadget.cu
  void gadget_product(Batch out, Batch matrix, Batch in, const Gadget& gadget) override;

  // kernels/horner.cu
  void horner(const Horner& chains) override;

  // kernels/sampling.cu
  void uniform(Batch out, const Stream& stream) override;
  void add_noise(Batch out, const Noise& noise, const Stream& stream, std::size_t length) override;
  void hash_to_ring(Batch out, std::span<const Stream> streams) override;
  void add_noise_each(Batch out, const Noise& noise, std::span<const Stream> streams,
                      std::size_t length) override;

  // kernels/coding.cu
  void add_integers(Batch out, std::span<const std::int64_t> values, const Residues& scale) override;
  void round(std::span<std::uint64_t> out, Batch in, const Rounder& rounder) override;
  void pack(ByteSpan out, Batch in, const Packing& packing) override;
  [[nodiscard]] bool unpack(Batch out, ByteView in, const Packing& packing) override;
  void unpack_signed(Batch out, ByteView in, unsigned bits) override;

 private:
  struct Lock {
    Device::Selection selection;
    std::lock_guard<std::mutex> guard;
  };

  /// Gives the calling thread the stream, the window and the tables for one operation.
  [[nodiscard]] Lock lock_device() { return {Device::Selection(device_), std::lock_guard(mutex_)}; }

  Device device_;
  std::atomic<bool> spilled_ = false;
  ThreadPool threads_;
  BufferPool device_pool_;
  BufferPool pinned_pool_;
  Transfers transfers_;
  Tables tables_;
  Buffer verdict_;  ///< The unpacking kernel reports a bad field in this pinned word.
  std::mutex mutex_;
};

}  // namespace latcrypt::cuda
