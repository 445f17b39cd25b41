// These tests do what only an emulated card allows: barriers taken out, failures put in, and counts of waits.
#include <catch2/catch.hpp>

#include "backend/algebra.hpp"
#include "backend/open.hpp"
#include "conformance/suite/subjects.hpp"
#include "cuda/open.hpp"
#include "emulator/emulator.hpp"
#include "support/checks.hpp"

using namespace latcrypt;
using emulator::counts;
using emulator::settings;

namespace {

/// Undoes a test's changes to the emulator.
struct Emulated {
  ~Emulated() { settings() = saved; }

  emulator::Settings saved = settings();
  const Stream stream{test::seed(1)};
  const Ring& ring = *test::ring_of(2048, 30, 1);
};

std::string refusal(int device) {
  try {
    cuda::open(device, 1);
  } catch (const Error& error) {
    if (error.cause() == Cause::unavailable) return error.what();
  }
  return "";
}

Ntt chain(const Algebra& algebra, NttView terms) {
  const Gadget gadget(algebra.ring(), 15);
  Ntt value = algebra.zeros<Form::ntt>(1);
  algebra.backend().horner(
      {&gadget, terms.size() - 1, 1, terms.batch(), terms.slice(0, 2).batch(), value.batch(), {}, {}, {}});
  return value;
}

}  // namespace

TEST_CASE_METHOD(Emulated, "a transform goes wrong without any one of its barriers", "[emulator]") {
  constexpr unsigned kBarriers = 3;
  const auto card = cuda::open(0, 1);
  settings().backwards = GENERATE(false, true);
  const auto transforms = [&](Backend& backend) {
    const Algebra algebra(backend, ring);
    return std::pair(residues(to_ntt(algebra.noise(Noise::binomial(), stream, 1))),
                     residues(to_coeff(algebra.uniform(stream, 1))));
  };
  const auto expected = transforms(*open_reference());
  for (unsigned barrier = 0; barrier <= kBarriers; ++barrier) {
    settings().ignored_barrier = barrier;
    const auto [forward, inverse] = transforms(*card);
    CHECK((forward == expected.first) == (barrier == kBarriers));
    CHECK((inverse == expected.second) == (barrier == kBarriers));
  }
}

TEST_CASE_METHOD(Emulated, "the emulator refuses launches that a card would refuse", "[emulator]") {
  cudaStream_t queue = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&queue, cudaStreamNonBlocking) == cudaSuccess);
  void (*const diverging)(unsigned) = [](unsigned threads) {
    if (threadIdx.x < threads) __syncthreads();
  };
  unsigned waiting = 32;
  void* parameters = &waiting;
  CHECK(cudaLaunchKernel(diverging, 1, 1056, &parameters, 0, queue) == cudaErrorInvalidConfiguration);
  CHECK(cudaLaunchKernel(diverging, 1, 32, &parameters, 49156, queue) == cudaErrorInvalidValue);
  CHECK(cudaFuncSetAttribute(diverging, cudaFuncAttributeMaxDynamicSharedMemorySize, 65540) != cudaSuccess);
  CHECK(cudaLaunchCooperativeKernel(diverging, 9, 1024, &parameters, 0, queue) ==
        cudaErrorCooperativeLaunchTooLarge);
  CHECK(cudaLaunchKernel(diverging, 1, 32, &parameters, 0, queue) == cudaSuccess);
  CHECK(cudaStreamSynchronize(queue) == cudaSuccess);
  CHECK(cudaLaunchKernel(diverging, 1, 64, &parameters, 0, queue) == cudaSuccess);
  CHECK(cudaStreamSynchronize(queue) == cudaErrorLaunchFailure);
  cudaStreamDestroy(queue);
}

TEST_CASE_METHOD(Emulated, "a card that cannot be used is refused with the reason", "[emulator]") {
  using Catch::Contains;
  CHECK(refusal(1).empty());
  CHECK_THAT(refusal(2), Contains("no device 2; this machine has 2"));
  CHECK_THAT(refusal(-1), Contains("no device -1"));
  settings().ignored_barrier = 1;
  CHECK_THAT(refusal(0), Contains("wrong answer in its self-test"));
  settings().capability = 61;
  CHECK_THAT(refusal(0), Contains("compute capability 6.1"));
  settings().driver = cudaErrorNoDevice;
  CHECK_THAT(refusal(0), Contains("no CUDA-capable device"));
  settings().driver = cudaErrorInsufficientDriver;
  CHECK_THAT(refusal(0), Contains("no NVIDIA driver"));
}

TEST_CASE_METHOD(Emulated, "the failure of any call to the runtime is reported", "[emulator]") {
  settings().memory = std::size_t{8} << 20U;
  const auto work = [&](Backend& backend) {
    const Algebra algebra(backend, *test::ring_of(512, 30, 1));
    Ntt copy(chain(algebra, algebra.unpack<Form::ntt>(packed(algebra.uniform(stream, 2)).bytes())));
    static_cast<void>(round_to(2, to_coeff(std::move(copy)), 1));
  };
  for (std::size_t call = 0;; ++call) {
    const auto card = cuda::open(0, 1);
    const std::size_t failing = counts().calls + call;
    settings().failing_call = failing;
    bool reached = true;
    const auto failure = test::failure_of([&] {
      work(*card);
      reached = counts().calls > failing;
      settings().failing_call.reset();
      card->finish();
    });
    if (!reached) break;
    CHECK(failure == Cause::unavailable);
  }
}

TEST_CASE_METHOD(Emulated, "chains take one launch each, and once warm no wait or allocation", "[emulator]") {
  const auto card = cuda::open(0, 1);
  const Algebra algebra(*card, ring);
  chain(algebra, algebra.uniform(stream, 16));
  const emulator::Counts before = counts();
  for (int node = 0; node < 4; ++node) chain(algebra, algebra.uniform(stream, 16));
  CHECK(counts().launches - before.launches == 8);
  CHECK(counts().waits == before.waits);
  CHECK(counts().allocations == before.allocations);
}

TEST_CASE_METHOD(Emulated, "no secret stays on the card or in pinned memory", "[emulator]") {
  const std::size_t faults = counts().faults;
  {
    const auto card = cuda::open(0, 1);
    const auto unwiped_after = [&](const Stream& secret) {
      const Algebra algebra(*card, ring);
      static_cast<void>(lift(to_coeff(chain(algebra, algebra.uniform(secret, 3)))));
      static_cast<void>(algebra.unpack<Form::ntt>(packed(algebra.uniform(secret, 2)).bytes()));
      card->finish();
      return emulator::unwiped_bytes();
    };
    // The public tables stay, and nothing else.
    const Gadget gadget(ring, 15);
    const Algebra algebra(*card, ring);
    gadget_product(algebra.zeros<Form::ntt>(2), algebra.zeros<Form::coeff>(1), gadget);
    card->finish();
    const std::size_t tables = emulator::unwiped_bytes();
    CHECK(unwiped_after(stream) == tables);
    static_cast<void>(algebra.uniform(stream, 1));
  }
  CHECK(counts().faults == faults);
}

TEST_CASE_METHOD(Emulated, "a full card frees its idle memory, and then refuses cleanly", "[emulator]") {
  settings().memory = std::size_t{32} << 20U;
  const auto card = cuda::open(0, 1);
  card->allocate(std::size_t{7} << 20U);
  const Buffer most = card->allocate(std::size_t{28} << 20U);
  CHECK(test::failure_of([&] { card->allocate(std::size_t{8} << 20U); }) == Cause::system);
  CHECK(test::failure_of([&] { card->finish(); }) == std::nullopt);
}
