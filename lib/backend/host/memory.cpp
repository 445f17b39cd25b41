#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <memory>

#include "backend/host/host_backend.hpp"
#include "base/cache_line.hpp"

namespace latcrypt::host {
namespace {

constexpr std::size_t kPage = 4096;
constexpr std::size_t kManyPages = 8 * kPage;
constexpr std::size_t kHugePage = std::size_t{2} << 20U;
#ifdef LATCRYPT_ASAN
// A reused block would hide a use after free from the sanitizer, and a padded one an overrun.
constexpr std::size_t kIdleLimit = 0;
constexpr bool kPadded = false;
#else
constexpr std::size_t kIdleLimit = std::size_t{32} << 20U;
constexpr bool kPadded = true;
#endif

std::size_t rounded_up(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }

// Faulting in small pages one by one takes longer than most operations on them. Each madvise is only a hint.
void* allocate(std::size_t size) {
  const std::size_t alignment = size < kManyPages ? kCacheLineBytes : size < kHugePage ? kPage : kHugePage;
  const std::size_t whole = kPadded ? rounded_up(size, alignment) : size;
  void* data = nullptr;
  if (posix_memalign(&data, alignment, whole) != 0) return nullptr;
  if (size >= kHugePage) madvise(data, whole, MADV_HUGEPAGE);
  return data;
}

/// The first blocks of middling size share a few huge pages, which is all that a short command needs.
class HostMemory final : public Memory {
 public:
  void* obtain(std::size_t size) override {
    void* data = kPadded && size >= kManyPages && size < kHugePage ? cut(rounded_up(size, kPage)) : nullptr;
    if (data == nullptr) data = allocate(size);
    if (data != nullptr && size >= kManyPages) madvise(data, size, MADV_POPULATE_WRITE);
    return data;
  }
  void clear(void* data, std::size_t size) noexcept override { wipe(data, size); }
  void release(void* data) noexcept override {
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(data) - reinterpret_cast<std::uintptr_t>(shared_.get());
    if (!shared_ || offset >= kSharedBytes) std::free(data);
  }

 private:
  static constexpr std::size_t kSharedBytes = 2 * kHugePage;

  void* cut(std::size_t size) {
    const std::size_t start = asked_.fetch_add(size);
    return shared_ && start + size <= kSharedBytes ? shared_.get() + start : nullptr;
  }

  std::unique_ptr<std::byte, decltype(&std::free)> shared_{static_cast<std::byte*>(allocate(kSharedBytes)),
                                                           std::free};
  std::atomic<std::size_t> asked_{0};
};

}  // namespace

HostBackend::HostBackend(std::string_view name, const Kernels& kernels, unsigned threads)
    : name_(name), kernels_(kernels), threads_(threads), pool_(std::make_unique<HostMemory>(), kIdleLimit) {}

// Half a megabyte for each thread stays in its second-level cache from one operation to the next.
std::size_t HostBackend::slice_bytes() const { return std::size_t{std::min(threads_.size(), 16U)} << 19U; }

void HostBackend::upload(Batch out, std::span<const std::uint32_t> words) {
  std::ranges::copy(words, out.words);
}

void HostBackend::download(std::span<std::uint32_t> words, Batch in) {
  std::copy_n(in.words, words.size(), words.begin());
}

void HostBackend::copy(Batch out, Batch in) { std::copy_n(in.words, in.count * in.ring->words(), out.words); }

}  // namespace latcrypt::host
