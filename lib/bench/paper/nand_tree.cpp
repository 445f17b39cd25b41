#include "bench/paper/nand_tree.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "bgg_math/widths.hpp"

namespace latcrypt::bench::paper {
namespace {

using bgg::GateWire;

constexpr double kHeadWidth = 2 * kSigma;

double root(std::size_t x) { return std::sqrt(static_cast<double>(x)); }

/// Appends inputs on which a tree of so many leaves has this value.
void append_inputs(std::vector<std::int64_t>& values, std::size_t leaves, std::int64_t value) {
  if (leaves == 1) return values.push_back(value);
  append_inputs(values, leaves / 2, 1 - value);
  append_inputs(values, leaves / 2, 1);
}

// A key opens what its policy maps to 0.
std::vector<std::int64_t> wire_values(const TreeParams& params) {
  std::vector<std::int64_t> values{1};
  append_inputs(values, params.leaves, 0);
  values.resize(1 + params.attributes, 1);
  return values;
}

/// Walks the tree over these wires depth first, so that only one result a level is alive.
template <class Leaf, class Gate>
std::invoke_result_t<Leaf, std::size_t> fold(std::size_t first, std::size_t leaves, const Leaf& leaf,
                                             const Gate& gate) {
  if (leaves == 1) return leaf(first);
  auto x = fold(first, leaves / 2, leaf, gate);
  auto y = fold(first + leaves / 2, leaves / 2, leaf, gate);
  return gate(std::move(x), std::move(y));
}

}  // namespace

// Gadget::digit_energy treats a digit as continuous. Being whole adds 1/6, which counts in base 2.
double TreeParams::evaluated_width() const {
  const double energy = gadget.digit_energy() + static_cast<double>(gadget.k()) / 6;
  return wire_width * std::pow(root(gadget.ring().n()) * std::sqrt(energy), std::countr_zero(leaves));
}

double TreeParams::margin() const {
  const std::size_t n = gadget.ring().n();
  const double from_a = root(n * (gadget.k() + 2)) * lattice::preimage_width(gadget) * kHeadWidth;
  const double from_b = root(n * gadget.k()) * bgg::key_b_width(gadget) * evaluated_width();
  return gadget.ring().q() / 4 / std::hypot(from_a, from_b);
}

std::size_t TreeParams::memory_bytes() const {
  return (2 * (attributes + 1) + leaves) * gadget.k() * gadget.ring().element_bytes();
}

NandTree::NandTree(Backend& backend, const TreeParams& params)
    : params_(params),
      k_(params.gadget.k()),
      algebra_(backend, params.gadget.ring()),
      a_(algebra_.uniform(coins_.stream("a"), 1)),
      trapdoor_(algebra_, params.gadget, lattice::Trapdoor::choose(algebra_, params.gadget, coins_), a_),
      a_row_(lattice::public_row(a_, trapdoor_.tail())),
      beta_(algebra_.uniform(coins_.stream("beta"), 1)),
      gadget_row_(algebra_.gadget_row(params.gadget)),
      rows_(algebra_.uniform(coins_.stream("B"), (1 + params.attributes) * k_)),
      values_(wire_values(params)),
      message_(algebra_.ring().n() / 8),
      head_(backend.allocate_host(Packing(algebra_.ring()).bytes(k_ + 3))),
      wires_(backend.allocate_host(values_.size() * params.row_bytes())) {
  coins_.stream("message").fill(message_);
  encrypt();
}

void NandTree::encrypt() {
  const Coins coins(Seed::random());
  s_ = algebra_.uniform(coins.stream("s"), 1);
  Coeffs errors = algebra_.noise(Noise::gaussian(kHeadWidth), coins.stream("e head"), k_ + 3);
  errors.assign(k_ + 2, algebra_.encode(message_) + errors[k_ + 2]);
  pack(head_.bytes(), join<Form::ntt>({a_row_, beta_}) * s_ + to_ntt(std::move(errors)));

  const std::size_t slice = std::max<std::size_t>(1, algebra_.backend().slice_bytes() / params_.row_bytes());
  const Stream wire_errors = coins.stream("e wires");
  for (std::size_t first = 0; first < values_.size(); first += slice) {
    encrypt_wires(first, std::min(slice, values_.size() - first), wire_errors);
  }
}

// C_i = (x_i G + B_i) s + e_i.
void NandTree::encrypt_wires(std::size_t first, std::size_t count, const Stream& errors) {
  Ntt c = to_ntt(algebra_.noise(Noise::gaussian(params_.wire_width), errors.at(first * k_), count * k_));
  const Ntt carried = combine(std::span(values_).subspan(first, count), s_);
  const Factors terms[] = {{carried, gadget_row_}, {rows_.slice(first * k_, count * k_), s_}};
  c.add_products(terms);
  pack(wires_.bytes().subspan(first * params_.row_bytes(), count * params_.row_bytes()), c);
}

Ntt NandTree::ciphertext(std::size_t wire) const {
  return algebra_.unpack<Form::ntt>(wires_.bytes().subspan(wire * params_.row_bytes(), params_.row_bytes()));
}

GateWire NandTree::input(std::size_t wire) const { return {values_[wire], Ntt(row(wire)), ciphertext(wire)}; }

GateWire NandTree::evaluate() const {
  const GateWire one = input(0);
  return fold(
      1, params_.leaves, [&](std::size_t wire) { return input(wire); },
      [&](const GateWire& x, const GateWire& y) { return bgg::nand_gate(params_.gadget, one, x, y); });
}

NandTree::Plan NandTree::plan() const {
  Plan plan;
  plan.b_f = fold(
      1, params_.leaves, [&](std::size_t wire) { return Ntt(row(wire)); },
      [&](Ntt x, const Ntt& y) {
        return bgg::nand_row(params_.gadget, row(0), plan.operands.emplace_back(to_coeff(std::move(x))), y);
      });
  return plan;
}

Ntt NandTree::evaluate(const Plan& plan) const {
  const auto without_row = [&](std::size_t wire) { return GateWire{values_[wire], {}, ciphertext(wire)}; };
  const GateWire one = without_row(0);
  auto operand = plan.operands.begin();
  const auto gate = [&](const GateWire& x, const GateWire& y) {
    return bgg::planned_nand_gate(params_.gadget, one, x, y, *operand++);
  };
  return fold(1, params_.leaves, without_row, gate).c;
}

GateWire NandTree::evaluate_sum() const {
  GateWire sum = input(1);
  for (std::size_t wire = 2; wire < values_.size(); ++wire) sum = bgg::add_gate(sum, input(wire));
  const Ntt total = to_ntt(algebra_.embed({&sum.value, 1}, 1));
  return {0, std::move(sum.b) - total * row(0), std::move(sum.c) - total * ciphertext(0)};
}

Ntt NandTree::keygen(NttView b_f) const {
  const Coins coins(Seed::random());
  const Noise noise = Noise::gaussian(bgg::key_b_width(params_.gadget));
  const Ntt alpha_b = to_ntt(algebra_.noise(noise, coins.stream("alpha B"), k_));
  return join<Form::ntt>({to_ntt(trapdoor_.preimage(Ntt(beta_) - dot(b_f, alpha_b), coins)), alpha_b});
}

bool NandTree::decrypts(NttView alpha, NttView c_f) const {
  const Ntt head = algebra_.unpack<Form::ntt>(head_.bytes());
  const Ntt mask = sum_of_products(
      {{alpha.slice(0, k_ + 2), head.slice(0, k_ + 2), k_ + 2}, {alpha.slice(k_ + 2, k_), c_f, k_}});
  Bytes opened(message_.size());
  decode(opened, to_coeff(Ntt(head[k_ + 2]) - mask));
  return opened == message_;
}

// Such small values are known from their residues modulo the first two primes.
double NandTree::noise_width(const GateWire& result) const {
  const Ring& ring = algebra_.ring();
  const Ring& narrow = Ring::get(ring.n(), {ring.primes().at(0).p, ring.primes().at(1).p});
  const Secret<std::uint32_t> words = residues(to_coeff(Ntt(result.c) - result.b * s_));
  std::vector<std::int64_t> noise(k_ * ring.n());
  for (std::size_t i = 0; i < k_; ++i) {
    narrow.lift(std::span(words).subspan(i * ring.words(), narrow.words()),
                std::span(noise).subspan(i * ring.n(), ring.n()));
  }
  double energy = 0;
  for (const std::int64_t value : noise) energy += static_cast<double>(value) * static_cast<double>(value);
  return std::sqrt(energy) / root(noise.size());
}

}  // namespace latcrypt::bench::paper
