#include "backend/gather.hpp"

#include <algorithm>

namespace latcrypt {
namespace {

/// Calls body(i) for `count` items of host memory. Threads would only slow a loop that stays in one cache.
template <class Body>
void for_each_item(Backend& backend, std::size_t count, std::size_t bytes_each, const Body& body) {
  constexpr std::size_t kLeastSharedBytes = std::size_t{1} << 20U;
  if (count * bytes_each >= kLeastSharedBytes) return backend.threads().for_each(count, body);
  for (std::size_t i = 0; i < count; ++i) body(i);
}

Buffer concatenated(Backend& backend, std::span<const ByteView> parts, std::size_t bytes_each) {
  Buffer all = backend.allocate_host(parts.size() * bytes_each);
  for_each_item(backend, parts.size(), bytes_each, [&](std::size_t i) {
    require_shape(parts[i].size() == bytes_each);
    std::copy_n(parts[i].data(), bytes_each, all.as<std::uint8_t>() + i * bytes_each);
  });
  return all;
}

}  // namespace

Ntt hash_to_ring(const Algebra& algebra, std::span<const Stream> streams) {
  require_shape(algebra.ring().primes().size() == 2 && !streams.empty());
  Ntt out = algebra.zeros<Form::ntt>(streams.size());
  algebra.backend().hash_to_ring(out.batch(), streams);
  return out;
}

Coeffs with_noise(Coeffs&& polys, const Noise& noise, std::span<const Stream> streams, std::size_t length) {
  require_shape(streams.size() == polys.size() && length <= polys.ring().n());
  polys.backend().add_noise_each(polys.batch(), noise, streams, length);
  return std::move(polys);
}

template <Form F>
void Sums<F>::add_to(Polys<F>& out) {
  if (terms_.empty()) return;
  std::ranges::stable_sort(terms_, {}, &GatheredProduct::sum);
  require_shape(terms_.back().sum < out.size() && words_of(out[0]) != nullptr);
  // Products are taken word by word, so a factor whose words are all 1 changes nothing in either form.
  Ntt ones;
  for (GatheredProduct& term : terms_) {
    if (term.right != nullptr) continue;
    if (ones.size() == 0) {
      ones = algebra_.zeros<Form::ntt>(1);
      algebra_.backend().upload(ones.batch(), std::vector<std::uint32_t>(algebra_.ring().words(), 1));
    }
    term.right = ones.batch().words;
  }
  algebra_.backend().multiply_gathered(out.batch(), terms_);
  terms_.clear();
}

template class Sums<Form::coeff>;
template class Sums<Form::ntt>;

Coeffs unpack_unchecked(const Algebra& algebra, std::span<const ByteView> elements, const Packing& packing) {
  require_shape(&packing.ring() == &algebra.ring() && packing.is_rounded() && !elements.empty());
  Coeffs out = algebra.zeros<Form::coeff>(elements.size());
  const Buffer bytes = concatenated(algebra.backend(), elements, packing.bytes());
  static_cast<void>(algebra.backend().unpack(out.batch(), bytes.bytes(), packing));
  return out;
}

Coeffs unpack_signed(const Algebra& algebra, std::span<const ByteView> elements, unsigned bits) {
  require_shape(bits >= 2 && bits <= 60 && algebra.ring().n() >= 32 && !elements.empty());
  Coeffs out = algebra.zeros<Form::coeff>(elements.size());
  const Buffer bytes = concatenated(algebra.backend(), elements, algebra.ring().n() / 8 * bits);
  algebra.backend().unpack_signed(out.batch(), bytes.bytes(), bits);
  return out;
}

void pack_each(CoeffsView in, const Packing& packing,
               const std::function<void(std::size_t, ByteView)>& take) {
  const std::size_t size = packing.bytes();
  const Buffer all = in.backend().allocate_host(in.size() * size);
  pack(all.bytes(), in, packing);
  for_each_item(in.backend(), in.size(), size,
                [&](std::size_t i) { take(i, all.bytes().subspan(i * size, size)); });
}

}  // namespace latcrypt
