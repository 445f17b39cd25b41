// These tests count what the targets' workloads ask of a card as wide as an H100. The kernels do not run.
#include <catch2/catch.hpp>

#include "bgg_math/plan.hpp"
#include "compact_batch.hpp"
#include "cuda/cuda_backend.hpp"
#include "emulated.hpp"

namespace latcrypt {
namespace {

struct WideCard : test::Emulated {
  static constexpr std::size_t kThreads = std::size_t{132} * 2048;

  WideCard() {
    emulator::settings().multiprocessors = kThreads / emulator::kMostThreads;
    emulator::settings().memory = std::size_t{80} << 30U;
    emulator::settings().dry_run = true;
    card.emplace(0, 2, cuda::Use::required);
  }

  template <class Job>
  emulator::Counts counts_of(const Job& job) {
    card->finish();
    const emulator::Counts before = emulator::counts();
    job();
    const emulator::Counts& after = emulator::counts();
    return {.launches = after.launches - before.launches,
            .threads = after.threads - before.threads,
            .cleared_bytes = after.cleared_bytes - before.cleared_bytes,
            .waits = after.waits - before.waits};
  }

  std::optional<cuda::CudaBackend> card;
};

}  // namespace

TEST_CASE_METHOD(WideCard, "the 16 chains of two nodes take a quarter of the card's threads", "[emulator]") {
  const bgg::Params params = bgg::Params::for_wires(32);
  const std::size_t k = params.k();
  const Algebra algebra(*card, params.ring());
  const Ntt terms = algebra.zeros<Form::ntt>(2 * k * 16);
  const Ntt values = algebra.zeros<Form::ntt>(2 * k);
  const Ntt traces = algebra.zeros<Form::ntt>(k);
  const Batch row = terms.slice(0, k).batch();
  const auto wire = [&] {
    card->horner(
        {&params.gadget(), 15, k, terms.batch(), row, values.batch(), row, terms[0].batch(), traces.batch()});
  };
  const emulator::Counts counts = counts_of([&] {
    for (int i = 0; i < 32; ++i) wire();
    card->finish();
  });
  CHECK(counts.launches == 32);
  CHECK(counts.threads / 32 >= kThreads * 24 / 100);
  CHECK(counts.cleared_bytes < 9'000'000);
}

TEST_CASE_METHOD(WideCard, "the product of a fixed policy takes half of the card's threads", "[emulator]") {
  const Algebra algebra(*card, bgg::Params::for_wires(32).ring());
  const Ntt edge = algebra.zeros<Form::ntt>(64);
  const std::vector<Factors> path(32, {edge.slice(0, 8), edge, 8});
  const emulator::Counts counts = counts_of([&] { sum_of_products(path); });
  CHECK(counts.launches == 1);
  CHECK(counts.threads >= kThreads * 48 / 100);
}

TEST_CASE_METHOD(WideCard, "a batch of compact files shares its launches, which fill the card",
                 "[emulator]") {
  constexpr std::size_t kFiles = 1024;
  test::CompactBatch batch(*card, kFiles, 32);
  const emulator::Counts encrypting = counts_of([&] { batch.encrypt(); });
  const emulator::Counts decrypting = counts_of([&] { static_cast<void>(batch.decrypt()); });
  for (const emulator::Counts& counts : {encrypting, decrypting}) {
    CAPTURE(counts.launches, counts.waits, counts.threads);
    CHECK(counts.launches < kFiles);
    CHECK(counts.waits < kFiles / 2);
    CHECK(counts.threads / counts.launches > kThreads);
  }
}

}  // namespace latcrypt
