// These tests do what only an emulated card allows: barriers taken out, failures put in, and counts of waits.
#include <array>
#include <catch2/catch.hpp>

#include "backend/algebra.hpp"
#include "backend/open.hpp"
#include "cuda/cuda_backend.hpp"
#include "cuda/kernels/team.hpp"
#include "emulated.hpp"
#include "latcrypt/reason.hpp"

using namespace latcrypt;
using emulator::counts;
using emulator::settings;
using test::Emulated;

namespace {

bool is_refused(int device, Reason reason, std::string_view words) {
  try {
    cuda::open(device, 1);
  } catch (const Error& error) {
    UNSCOPED_INFO(error.what());
    return error.cause() == Cause::unavailable && error.reason() == reason &&
           std::string_view(error.what()).find(words) != std::string_view::npos;
  }
  return false;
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
  const cuda::SavedContext callers;
  REQUIRE(cudaSetDevice(0) == cudaSuccess);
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

TEST_CASE_METHOD(Emulated, "blocks wait for each other only in a cooperative launch, and all must come",
                 "[emulator]") {
  const cuda::Device device(0);
  const cuda::Device::Selection selection(device);
  void (*const meeting)(unsigned*) = [](unsigned* counters) { cuda::Team(3, counters).sync(); };
  std::array<unsigned, 2 * cuda::Team::kCounterWords> counters{};
  unsigned* address = counters.data();
  void* parameters = &address;
  const auto [blocks, cooperative, ends] =
      GENERATE(table<unsigned, bool, bool>({{6, true, true}, {5, true, false}, {6, false, false}}));
  const auto launch =
      cooperative ? cudaLaunchCooperativeKernel<void(unsigned*)> : cudaLaunchKernel<void(unsigned*)>;
  REQUIRE(launch(meeting, blocks, 64, &parameters, 0, device.stream()) == cudaSuccess);
  CHECK((cudaStreamSynchronize(device.stream()) == cudaSuccess) == ends);
}

TEST_CASE_METHOD(Emulated, "a card that cannot be used is refused with the reason", "[emulator]") {
  CHECK(is_refused(2, Reason::no_gpu, "no device 2; this machine has 2"));
  CHECK(is_refused(-1, Reason::no_gpu, "no device -1"));
  settings().ignored_barrier = 1;
  CHECK(is_refused(0, Reason::gpu_fault, ""));
  settings().ignored_barrier.reset();
  settings().dry_run = true;
  CHECK(is_refused(0, Reason::gpu_fault, "wrong answer in its self-test"));
  settings().failing_call = counts().calls + 40;
  CHECK(is_refused(0, Reason::gpu_fault, "the emulated card failed"));
  settings().memory = 1U << 20U;
  CHECK(is_refused(0, Reason::gpu_full, "no free memory"));
  settings().capability = 61;
  CHECK(is_refused(0, Reason::gpu_unsupported, "compute capability 6.1"));
  settings().driver = cudaErrorNoDevice;
  CHECK(is_refused(0, Reason::no_gpu, "no CUDA-capable device"));
  settings().driver = cudaErrorInsufficientDriver;
  CHECK(is_refused(0, Reason::gpu_unsupported, "driver is too old"));
  settings().driver_version = 0;
  CHECK(is_refused(0, Reason::no_gpu, "no NVIDIA driver"));
}

TEST_CASE_METHOD(Emulated, "the caller's own card, or its lack of one, is left as it was", "[emulator]") {
  const cuda::SavedContext callers;
  const auto own = GENERATE(as<std::optional<int>>(), std::nullopt, 1);
  if (own) REQUIRE(cudaSetDevice(*own) == cudaSuccess);
  {
    const auto card = cuda::open(0, 1);
    CHECK(emulator::selected_card() == own);
    CHECK(test::failure_of([&] { card->allocate(2 * settings().memory); }) == Cause::system);
    CHECK(emulator::selected_card() == own);
  }
  CHECK(emulator::selected_card() == own);
}

TEST_CASE_METHOD(Emulated, "a card without cooperative launches gives each chain one block", "[emulator]") {
  settings().cooperative = false;
  const auto value = [&](Backend& backend) {
    const Algebra algebra(backend, ring);
    return residues(chain(algebra, algebra.uniform(stream, 4)));
  };
  CHECK(value(*cuda::open(0, 1)) == value(*open_reference()));
}

TEST_CASE_METHOD(Emulated, "the failure of any call to the runtime is reported", "[emulator]") {
  settings().memory = std::size_t{8} << 20U;
  const auto work = [&](Backend& backend) {
    const Algebra algebra(backend, *test::ring_of(512, 30, 1));
    Ntt copy(chain(algebra, algebra.unpack<Form::ntt>(packed(algebra.uniform(stream, 2)).bytes())));
    static_cast<void>(round_to(2, to_coeff(std::move(copy)), 1));
  };
  for (std::size_t call = 0;; ++call) {
    const auto card = std::make_unique<cuda::CudaBackend>(0, 1, cuda::Use::required);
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
  // Only the terms, the value and one counter are cleared, and none of the scratch.
  CHECK(counts().cleared_bytes - before.cleared_bytes == 4 * (17 * ring.element_bytes() + 128));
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
