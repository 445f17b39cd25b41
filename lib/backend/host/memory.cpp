#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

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

class HostMemory final : public Memory {
 public:
  void* obtain(std::size_t size) override {
    const std::size_t alignment = size < kManyPages ? kCacheLineBytes : size < kHugePage ? kPage : kHugePage;
    const std::size_t whole = kPadded ? (size + alignment - 1) / alignment * alignment : size;
    void* data = nullptr;
    if (posix_memalign(&data, alignment, whole) != 0) return nullptr;
    // Faulting in small pages one by one takes longer than most operations on them. These are only hints.
    if (size >= kHugePage) madvise(data, whole, MADV_HUGEPAGE);
    if (size >= kManyPages) madvise(data, size, MADV_POPULATE_WRITE);
    return data;
  }
  void clear(void* data, std::size_t size) noexcept override { wipe(data, size); }
  void release(void* data) noexcept override { std::free(data); }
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
