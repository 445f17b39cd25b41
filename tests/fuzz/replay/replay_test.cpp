#include <catch2/catch.hpp>

#include "fuzz/targets/target.hpp"

namespace latcrypt::fuzz {

TEST_CASE("each fuzz target accepts its seeds, and refuses some that are cut or changed") {
  for (const Target& target : targets()) {
    std::size_t refused = 0;
    for (const std::string& seed : target.seeds()) {
      CAPTURE(target.name, printable(seed.substr(0, 200)));
      CHECK_NOTHROW(target.run(seed));
      for (const std::string& changed :
           {seed.substr(0, seed.size() / 3), test::flipped(seed, seed.size() / 2, 32)})
        refused += target.accepts(changed) ? 0U : 1U;
    }
    CAPTURE(target.name);
    CHECK(refused > 0);
  }
}

}  // namespace latcrypt::fuzz
