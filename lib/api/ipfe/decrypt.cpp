// A user's key turns a ciphertext into products or predictions.

#include "ipfe/decrypt.hpp"

#include <cmath>

#include "api/ipfe/blocks.hpp"
#include "api/ipfe/user.hpp"
#include "core/reading.hpp"
#include "ipfe/slices.hpp"
#include "svm/predictor.hpp"

namespace latcrypt::api::ipfe {
namespace {

constexpr std::size_t kRowsPerTask = 32;
constexpr std::size_t kTasksPerThread = 8;

// lines(first, count) gives the text of those rows. Few are held at a time, since a line can be long.
template <class Lines>
void write_lines(Sink& out, std::size_t rows, ThreadPool& threads, const Lines& lines) {
  math::for_each_slice(
      rows, threads.size() * kTasksPerThread * kRowsPerTask, [&](std::size_t first, std::size_t count) {
        std::vector<std::string> texts((count + kRowsPerTask - 1) / kRowsPerTask);
        threads.for_each(texts.size(), [&](std::size_t task) {
          texts[task] =
              lines(first + task * kRowsPerTask, std::min(kRowsPerTask, count - task * kRowsPerTask));
        });
        for (const std::string& text : texts) out.write(bytes_of(text));
      });
}

// `digits` has the lowest digit of every row, then the next.
Secret<long double> norms_of(std::span<const std::int64_t> digits, std::size_t rows, unsigned digit_bits) {
  Secret<long double> norms(rows);
  for (std::size_t i = 0; i < digits.size(); ++i)
    norms[i % rows] +=
        std::ldexp(static_cast<long double>(digits[i]), static_cast<int>(i / rows * digit_bits));
  return norms;
}

}  // namespace

void User::open_blocks(Engine& engine, file::Reader& reader, const OnBlock& on_block) const {
  const math::Params& lattice = params().lattice;
  const auto backend = engine.backend({.each = vectors_work(params(), keys())});
  BlockReader blocks(reader, lattice);
  while (const std::size_t rows = blocks.next()) {
    const Buffer bytes = backend->allocate_host(lattice.ciphertext_bytes(rows));
    blocks.read(bytes.bytes());
    const auto receiver = expanded_.on(backend, [&] {
      return about(origin, [&] {
        return Receiver{lattice_vectors(), Algebra(*backend, lattice.ring()).unpack<Form::ntt>(secret)};
      });
    });
    const math::Ciphertext ciphertext(*backend, lattice, bytes.bytes(), rows);
    on_block(ciphertext.products({receiver->vectors, receiver->keys}), rows, backend->threads());
  }
}

void User::decrypt(Engine& engine, const Label& ciphertext, file::Reader& reader, Sink& out,
                   const DecryptFields& /*options*/) const {
  ciphertext.expect(kScheme, Kind::ciphertext);
  const rows::Decimal step = params().layout.x.step() * params().layout.y.step();
  open_blocks(engine, reader,
              [&](std::span<const std::int64_t> products, std::size_t rows, ThreadPool& threads) {
                write_lines(out, rows, threads, [&](std::size_t first, std::size_t count) {
                  std::string text;
                  for (std::size_t row = first; row < first + count; ++row) {
                    for (std::size_t i = row; i < products.size(); i += rows)
                      text.append(step.times(products[i])) += ',';
                    text.back() = '\n';
                  }
                  return text;
                });
              });
}

void User::classify(Engine& engine, const Classifier& classifier, file::Reader& reader, Sink& out,
                    bool scores) const {
  const Layout& layout = params().layout;
  const svm::Predictor predictor(classifier.outline, vectors_, layout.x.step().value(),
                                 classifier.step.value());
  open_blocks(engine, reader,
              [&](std::span<const std::int64_t> products, std::size_t rows, ThreadPool& threads) {
                const Secret<long double> norms =
                    norms_of(products.subspan(count() * rows), rows, layout.digit_bits());
                write_lines(out, rows, threads, [&](std::size_t first, std::size_t size) {
                  return predictor.lines(
                      {products.subspan(first), rows, size, std::span(norms).subspan(first)}, scores);
                });
              });
}

}  // namespace latcrypt::api::ipfe
