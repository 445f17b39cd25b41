#include "compact_math/encrypt.hpp"

#include <algorithm>
#include <atomic>

#include "backend/gather.hpp"
#include "compact_math/file_slices.hpp"
#include "compact_math/layout.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::compact {
namespace {

/// Each polynomial of a file has its own index in the file's stream. A wire's is kFirstWire plus its
/// position.
enum NoiseIndex : std::uint8_t { kSecret, kErrorOfA, kErrorOfAPrime, kErrorOfU, kFirstWire };

/// Computes the encryptions of some files, and calls visit(file, the file's bytes, the computed bytes) for
/// each packed element. Encryption copies them, and the check compares them.
template <class Span, class Visit>
class Encryptor {
 public:
  Encryptor(const AuthorityElements& key, const Visit& visit) : key_(&key), visit_(&visit) {}

  void add(const Seed& seed, const WireList& list, const Sent& sent, Span head, Span wires) {
    const std::size_t wire_bytes = key_->params().wire_bytes();
    for (std::size_t position = 0, held = 0; position < list.size(); ++position) {
      if (!sent[position]) continue;
      wires_.push_back(list.wires()[position]);
      places_.push_back({heads_.size(), position, record(wires, wire_bytes, held++)});
    }
    heads_.emplace_back(key_->params(), head);
    seeds_.insert(seeds_.end(), seed.bytes.begin(), seed.bytes.end());
    noise_.push_back(
        {Transcript("latcrypt compact coins").add(seed).add(key_->authority()).add(list.encoded()).seed()});
  }

  void run() const {
    const Algebra& algebra = key_->algebra();
    const Ntt s = to_ntt(noisy(algebra.zeros<Form::coeff>(heads_.size()), Noise::gaussian(kSigma), kSecret));
    write_heads(s);
    // A wire takes its hash, its product and its packed bytes.
    Slices(algebra.backend(), wires_.size(), 3 * algebra.ring().element_bytes())
        .for_each([&](std::size_t first, std::size_t count) { write_wires(s, first, count); });
  }

 private:
  struct Place {
    std::size_t file;
    std::size_t position;
    Span bytes;
  };

  [[nodiscard]] Coeffs noisy(Coeffs&& polys, const Noise& noise, NoiseIndex index) const {
    std::vector<Stream> streams;
    streams.reserve(noise_.size());
    for (const Stream& stream : noise_) streams.push_back(stream.at(index));
    const std::size_t length = index == kErrorOfU ? 8 * Seed::kSize : polys.ring().n();
    return with_noise(std::move(polys), noise, streams, length);
  }

  // The error of a s meets a key's wide polynomial, so it has exactly the width that the margin assumes.
  // Rounding swamps the others, for which the binomial is cheaper and a little wider.
  void write_heads(NttView s) const {
    const Params& params = key_->params();
    const auto write = [&](const Coeffs& elements, const Packing& packing, Span PackedHead<Span>::*part) {
      pack_each(elements, packing,
                [&](std::size_t file, ByteView bytes) { (*visit_)(file, heads_[file].*part, bytes); });
    };
    write(noisy(to_coeff(key_->a() * s), Noise::gaussian(kSigma), kErrorOfA), params.a_packing(),
          &PackedHead<Span>::a_s);
    write(noisy(to_coeff(key_->a_prime() * s), Noise::binomial(), kErrorOfAPrime), params.wire_packing(),
          &PackedHead<Span>::a_prime_s);
    write(noisy(to_coeff(key_->u() * s), Noise::binomial(), kErrorOfU) +
              key_->algebra().encode(seeds_, s.size()),
          params.u_packing(), &PackedHead<Span>::u_s);
  }

  void write_wires(NttView s, std::size_t first, std::size_t count) const {
    const std::vector<AuthorityElements::Hashed> hashed = key_->hash(std::span(wires_).subspan(first, count));
    const std::span<const Place> places = std::span(places_).subspan(first, count);
    Sums<Form::ntt> products(key_->algebra());
    std::vector<Stream> errors;
    for (std::size_t i = 0; i < count; ++i) {
      products.add(i, (*hashed[i].block)[hashed[i].index], s[places[i].file]);
      errors.push_back(noise_[places[i].file].at(kFirstWire + places[i].position));
    }
    pack_each(with_noise(to_coeff(products.first(count)), Noise::binomial(), errors, s.ring().n()),
              key_->params().wire_packing(),
              [&](std::size_t i, ByteView bytes) { (*visit_)(places[i].file, places[i].bytes, bytes); });
  }

  const AuthorityElements* key_;
  const Visit* visit_;
  // These have an entry for each file,
  SecretBytes seeds_;
  std::vector<Stream> noise_;
  std::vector<PackedHead<Span>> heads_;
  // and these have one for each wire that is sent.
  std::vector<Wire> wires_;
  std::vector<Place> places_;
};

}  // namespace

void encrypt(const AuthorityElements& key, std::span<const Encryption> batch) {
  const auto copy = [](std::size_t /*file*/, ByteSpan place, ByteView bytes) {
    std::copy_n(bytes.data(), bytes.size(), place.data());
  };
  slices_of_files(key, batch).for_each([&](std::size_t first, std::size_t count) {
    Encryptor<ByteSpan, decltype(copy)> encryptor(key, copy);
    for (const Encryption& file : batch.subspan(first, count)) {
      require_shape(file.wires.size() == file.list->size() * key.params().wire_bytes());
      encryptor.add(file.seed, *file.list, file.list->all(), file.head, file.wires);
    }
    encryptor.run();
  });
}

void check_sizes(const Params& params, const Ciphertext& ciphertext) {
  const auto held =
      static_cast<std::size_t>(std::count(ciphertext.sent.begin(), ciphertext.sent.end(), true));
  if (ciphertext.sent.size() != ciphertext.list->size() || ciphertext.head.size() != params.head_bytes() ||
      ciphertext.wires.size() != held * params.wire_bytes()) {
    throw Error(Cause::damaged, "it is damaged: its size does not fit its wires");
  }
}

Secret<std::uint8_t> match_encryptions(const AuthorityElements& key, std::span<const Seed> seeds,
                                       std::span<const Ciphertext> batch) {
  require_shape(seeds.size() == batch.size() && !batch.empty());
  std::vector<std::atomic<std::size_t>> differences(batch.size());
  const auto compare = [&](std::size_t file, ByteView held, ByteView bytes) {
    differences[file] += std::size_t{!same_bytes(held, bytes)};
  };
  Encryptor<ByteView, decltype(compare)> encryptor(key, compare);
  for (std::size_t i = 0; i < batch.size(); ++i)
    encryptor.add(seeds[i], *batch[i].list, batch[i].sent, batch[i].head, batch[i].wires);
  encryptor.run();

  // How many elements differ would tell more than the verdict, so the counts do not outlive it.
  Secret<std::uint8_t> matches(batch.size());
  for (std::size_t i = 0; i < batch.size(); ++i) matches[i] = differences[i].exchange(0) == 0;
  return matches;
}

}  // namespace latcrypt::compact
