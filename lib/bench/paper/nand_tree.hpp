#pragma once

#include <vector>

#include "bgg_math/gates.hpp"
#include "lattice/trapdoor.hpp"

// Key-policy encryption as the papers time it: one bit on a wire, under a balanced tree of NAND gates. Its
// parameters need not be secure, so no file holds any of it.
namespace latcrypt::bench::paper {

struct TreeParams {
  Gadget gadget;
  std::size_t attributes;
  std::size_t leaves;  ///< The policy reads so many of the first attributes. A power of two.
  double wire_width;

  /// The width of the noise in C_f.
  [[nodiscard]] double evaluated_width() const;
  /// q / 4 over the decryption noise.
  [[nodiscard]] double margin() const;

  [[nodiscard]] std::size_t row_bytes() const { return Packing(gadget.ring()).bytes(gadget.k()); }
  /// The rows B_i, those of the gates, and a ciphertext.
  [[nodiscard]] std::size_t memory_bytes() const;
};

/// One authority and one ciphertext, under attributes that the policy admits.
class NandTree {
 public:
  /// What a fixed policy computes once.
  struct Plan {
    std::vector<Coeffs> operands;  ///< The row of each gate's left input, in the order of evaluation.
    Ntt b_f;
  };

  NandTree(Backend& backend, const TreeParams& params);

  /// Replaces the ciphertext, which lies packed in host memory.
  void encrypt();
  [[nodiscard]] std::size_t ciphertext_bytes() const { return head_.size() + wires_.size(); }

  /// B_f and C_f together: the papers' EvalPK and EvalCT.
  [[nodiscard]] bgg::GateWire evaluate() const;
  [[nodiscard]] Plan plan() const;
  /// C_f alone.
  [[nodiscard]] Ntt evaluate(const Plan& plan) const;
  /// The policy "the attributes have their present sum", which reads every wire and needs no product.
  [[nodiscard]] bgg::GateWire evaluate_sum() const;

  /// A short alpha with (A, B_f) alpha = beta.
  [[nodiscard]] Ntt keygen(NttView b_f) const;
  /// Whether the key recovers all n bits of the message.
  [[nodiscard]] bool decrypts(NttView alpha, NttView c_f) const;
  /// The root mean square of C_f - B_f s, which must be below 2^50.
  [[nodiscard]] double noise_width(const bgg::GateWire& result) const;

 private:
  /// Wire 0 carries the constant 1, and the attributes follow.
  [[nodiscard]] NttView row(std::size_t wire) const { return rows_.slice(wire * k_, k_); }
  [[nodiscard]] Ntt ciphertext(std::size_t wire) const;
  [[nodiscard]] bgg::GateWire input(std::size_t wire) const;
  void encrypt_wires(std::size_t first, std::size_t count, const Stream& errors);

  TreeParams params_;
  std::size_t k_;
  Algebra algebra_;
  Coins coins_{Seed::random()};
  Ntt a_;
  lattice::Trapdoor trapdoor_;
  Ntt a_row_;
  Ntt beta_;
  Ntt gadget_row_;
  Ntt rows_;
  std::vector<std::int64_t> values_;
  Bytes message_;
  Ntt s_;
  Buffer head_;  ///< C_A, then c_1.
  Buffer wires_;
};

}  // namespace latcrypt::bench::paper
