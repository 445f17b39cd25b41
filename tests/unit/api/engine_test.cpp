#include "core/engine.hpp"

#include <catch2/catch.hpp>
#include <memory>

namespace latcrypt::api {

TEST_CASE("a handle expands once for each context, and lets go of a context that has ended") {
  const Expanded<int> expanded;
  int expansions = 0;
  const auto on = [&](Engine& engine) {
    return expanded.on(engine.backend({}), [&] { return ++expansions; });
  };
  Engine lasting({.threads = 1});
  auto brief = std::make_unique<Engine>(ContextOptions{.threads = 1});
  for (int round = 0; round < 2; ++round) {
    CHECK(*on(lasting) == 1);
    CHECK(*on(*brief) == 2);
  }

  const std::weak_ptr<Backend> backend = brief->backend({});
  brief.reset();
  CHECK(*on(lasting) == 1);
  CHECK(backend.expired());
}

}  // namespace latcrypt::api
