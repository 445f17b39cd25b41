#include "api/ipfe/params.hpp"

#include <bit>

#include <fmt/core.h>
#include "base/text.hpp"
#include "core/lattice.hpp"

namespace latcrypt::api::ipfe {
namespace {

using file::Value;

// A norm has room for 2^16 features at the bound.
constexpr unsigned kNormSpareBits = 16;

void write_grid(Value& params, const std::string& name, const rows::Grid& grid) {
  params.set("max_" + name, grid.max().text());
  if (grid.rounds()) params.set("step_" + name, grid.step().text());
}

rows::Grid read_grid(const Value& params, const std::string& name) {
  const std::string step = "step_" + name;
  return {name, params["max_" + name].text(), params.has(step) ? params[step].text() : ""};
}

}  // namespace

unsigned Layout::digit_bits() const { return static_cast<unsigned>(std::bit_width(x.bound() + 1)) - 1; }

std::size_t Layout::norm_digits() const {
  if (!norm) return 0;
  const std::size_t bits = kNormSpareBits + 2 * static_cast<std::size_t>(std::bit_width(x.bound() - 1));
  return (bits + digit_bits() - 1) / digit_bits();
}

Params params_for(const Layout& layout) {
  if (layout.columns.length == 0 || layout.columns.length > kMaxLength) {
    refuse(fmt::format("the length is {}, but must be from 1 to {}", layout.columns.length, kMaxLength));
  }
  const std::optional<math::Params> lattice = math::Params::smallest_for(layout.bounds());
  if (!lattice) {
    refuse(
        fmt::format("no parameters have room for the length {} with {} steps of x and {} of y; lower the "
                    "length or a bound, or take a coarser step",
                    layout.columns.length, layout.x.bound(), layout.y.bound()));
  }
  return {layout, *lattice};
}

Value params_value(const Params& params) {
  const Layout& layout = params.layout;
  Value value = ring_params(params.lattice.ring()).set("length", layout.columns.length);
  write_grid(value, "x", layout.x);
  write_grid(value, "y", layout.y);
  if (layout.columns.open) value.set("first_index", layout.columns.first_index).set("norm", layout.norm);
  return value;
}

Params read_params(const Value& stored) {
  const auto read = [](const Value& params) {
    const bool open = params.has("first_index");
    const Layout layout{
        {params["length"].number(1, kMaxLength), open ? params["first_index"].number(0, 1) : 1, open},
        read_grid(params, "x"),
        read_grid(params, "y"),
        open && params["norm"].flag()};
    return Params{layout, math::Params::checked(ring_of(params), layout.bounds())};
  };
  return stored_params(stored, read, params_value);
}

double elements_work(const Params& params) {
  return 6 * static_cast<double>(params.lattice.length()) * transforms_of(params.lattice.ring());
}

double vectors_work(const Params& params, std::size_t vectors) {
  return static_cast<double>(vectors) * elements_work(params) / 50;
}

}  // namespace latcrypt::api::ipfe
