// These tests encrypt and decrypt with real keys.
#include <catch2/catch.hpp>

#include "support/diagrams.hpp"
#include "unit/compact/fixtures.hpp"

using namespace latcrypt;
using namespace latcrypt::compact;
using namespace latcrypt::test;

TEST_CASE("the parameter sets have their published sizes and margins") {
  const auto [path, wire, head, edge, margin] = GENERATE(
      table<std::size_t, std::size_t, std::size_t, std::size_t, double>({{64, 7936, 19872, 18688, 20.0},
                                                                         {256, 8448, 20928, 19200, 18.3},
                                                                         {1088, 9472, 23296, 20736, 18.0}}));
  const Params params = Params::named(path);
  CHECK(params.wire_bytes() == wire);
  CHECK(params.head_bytes() == head);
  CHECK(params.edge_bytes() == edge);
  CHECK(params.margin() == Approx(margin).margin(0.05));
  CHECK(params.margin() >= 18);
  CHECK(std::ldexp(0.5, static_cast<int>(params.wide_bits())) > 8.25 * params.widths().wide);
  CHECK(std::ldexp(0.5, static_cast<int>(params.narrow_bits())) > 9 * params.widths().narrow);
  CHECK(Params::for_schema(path - 24) == params);
  CHECK(failure_of([path = path] { return Params::named(path - 1); }) == Cause::damaged);
}

TEST_CASE("a key opens the files that one of its branches accepts, unless it is revoked") {
  const CompactAuthority authority(GENERATE(as<std::size_t>(), 64, 256, 1088));
  const CompactReader reader(
      authority, graph_of(7, {{{{text(0, "a"), text(0, "b")}}, at_least({13, 14})}, {{{tag("audit")}}, {}}}));
  const auto opens = [&](WireList list) {
    const CompactFile file(authority.key, seed(5), std::move(list));
    const bool opened = reader.opens(file, seed(5));
    CHECK(reader.graph.find_path(file.list, file.sent).has_value() == opened);
    CHECK(reader.opens(file.keeping(reader.graph.usable(file.list)), seed(5)) == opened);
    const Decapsulated by_master = decrypt(authority.master, file.view());
    CHECK(by_master.valid);
    CHECK(by_master.seed.bytes == seed(5).bytes);
    return opened;
  };
  CHECK(opens(list_of({13, 15, 2}, {text(0, "b"), tag("old")})));
  CHECK(opens(list_of({0, 0, 0}, {tag("audit"), tag("old")}, {6, 90})));
  CHECK_FALSE(opens(list_of({13, 13, 2}, {text(0, "b")})));
  CHECK_FALSE(opens(list_of({13, 15, 2}, {text(0, "c"), text(1, "a")})));
  CHECK_FALSE(opens(list_of({13, 15, 2}, {text(0, "a"), tag("audit")}, {7})));
}
