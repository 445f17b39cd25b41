// These tests follow the automatic choice of a back end, on a machine with an emulated card.
#include "core/engine.hpp"

#include <catch2/catch.hpp>

#include "backend/algebra.hpp"
#include "backend/open.hpp"
#include "emulated.hpp"

namespace latcrypt {
namespace {

// These are KP-ABE's operations at 128 attributes.
constexpr api::Work kEncryption{.each = 2048, .hashed_bytes = 2.8e6};
constexpr api::Work kPlanning{.once = 1e5};
constexpr api::Work kEvaluation{.each = 1e5, .hashed_bytes = 2.8e6};

struct Automatic : test::Emulated {
  Automatic() { emulator::settings().memory = std::size_t{2} << 30U; }

  api::Engine& engine_for(std::size_t calls, unsigned threads = 1) {
    api::Engine& engine = latest.emplace(ContextOptions{.threads = threads});
    engine.on_warning([this](const Error& warning) { warnings.emplace_back(warning.what()); });
    engine.expect_batch(calls);
    return engine;
  }

  std::vector<std::string> warnings;
  std::optional<api::Engine> latest;
};

}  // namespace

TEST_CASE_METHOD(Automatic, "auto starts a card only for work that makes up for it", "[emulator]") {
  const std::size_t calls = emulator::counts().calls;
  CHECK(engine_for(1).backend(kEvaluation)->name() == "cpu");
  CHECK(engine_for(1000).backend(kEncryption)->name() == "cpu");
  CHECK(engine_for(100, 16).backend(kEvaluation)->name() == "cpu");
  // However long the batch, a card does not speed up the hash, or calls that are shorter than its own delays.
  CHECK(engine_for(1'000'000, 4).backend(kEncryption)->name() == "cpu");
  CHECK(engine_for(1'000'000).backend({.each = 200})->name() == "cpu");
  CHECK(emulator::counts().calls == calls);
  CHECK(engine_for(100).backend(kEvaluation)->name() == "cuda");
}

TEST_CASE_METHOD(Automatic, "a service takes the card for its first work that gains by it", "[emulator]") {
  api::Engine& engine = engine_for(1, 4);
  engine.expect_endless_work();
  CHECK(engine.backend({})->name() == "cpu");
  CHECK(engine.backend(kPlanning)->name() == "cuda");
  CHECK(engine.backend({})->name() == "cuda");
}

TEST_CASE_METHOD(Automatic, "auto passes over a full card quietly, and a faulty one with a warning",
                 "[emulator]") {
  const bool faulty = GENERATE(false, true);
  emulator::settings().dry_run = faulty;
  if (!faulty) emulator::settings().memory /= 4;
  api::Engine& engine = engine_for(100);
  CHECK(engine.backend(kEvaluation)->name() == "cpu");
  CHECK(engine.backend(kEvaluation)->name() == "cpu");
  CHECK(warnings.size() == (faulty ? 1 : 0));
}

TEST_CASE_METHOD(Automatic, "a card that fills up ends its operation, and auto then leaves it",
                 "[emulator]") {
  const auto result = [&](Backend& backend) {
    return residues(to_coeff(Algebra(backend, ring).uniform(stream, 37)));
  };
  api::Engine& engine = engine_for(100);
  const std::shared_ptr<Backend> card = engine.backend(kEvaluation);
  REQUIRE(card->name() == "cuda");
  emulator::settings().memory = 0;
  CHECK((result(*card) == result(*open_reference())));
  CHECK(engine.backend(kEvaluation)->name() == "cpu");
}

}  // namespace latcrypt
