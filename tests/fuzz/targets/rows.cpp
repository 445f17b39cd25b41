// Rows of numbers, as CSV or in LIBSVM's format. An input's first byte picks the authority and the flags.

#include "api/ipfe/table.hpp"
#include "fuzz/targets/target.hpp"

namespace latcrypt::fuzz {
namespace {

const api::ipfe::Params& authority_number(unsigned number) {
  using api::ipfe::params_for;
  static const std::array all{
      params_for({{3}, {"x", "100", ""}, {"y", "1", ""}}),
      params_for({{3}, {"x", "1e6", "0.25"}, {"y", "1", ""}}),
      params_for({{4, 1, true}, {"x", "16", "0.001"}, {"y", "1", ""}, /*norm=*/true}),
      params_for({{2, 0, true}, {"x", "281474976710656", ""}, {"y", "1", ""}, /*norm=*/true})};
  return all[number % all.size()];
}

Inputs rows_seeds() {
  const std::string& digits = test_file("data/digits/digits.t");
  return {"01,2,3\n-4,+5,6e1\n",           "0title\r\na;b;c\r\n\"1\";2;3\r\n",
          "1a\tb\tc\n0.125\t-1.5E3\t.5\n", "2" + digits.substr(0, digits.find('\n') + 1),
          "2+1 1:0.5 7:-2 # note\n-1\n",   "3-1 0:7 1:-1e9\n"};
}

void run_rows(std::string_view input) {
  const unsigned choice = take_byte(input) ^ unsigned { '0' };
  const api::ipfe::Params& params = authority_number(choice);
  Trickle in(input);
  api::ipfe::RowBlocks blocks(
      in, params, {.format = static_cast<ipfe::Format>(choice / 4 % 3), .header = choice / 16 % 2 != 0},
      choice < 32 ? ipfe::LabelColumn() : choice / 32 - 1);
  const auto bound = static_cast<std::int64_t>(params.layout.x.bound());
  for (auto block = blocks.next(); !block.empty(); block = blocks.next()) {
    ensure(block.size() % params.lattice.length() == 0, "every row has the authority's length");
    for (const std::int64_t entry : block) ensure(-bound <= entry && entry <= bound, "entries are in bounds");
  }
  blocks.warn(context().engine());
}

}  // namespace

Target rows_target() { return {"rows", rows_seeds, run_rows}; }

}  // namespace latcrypt::fuzz
