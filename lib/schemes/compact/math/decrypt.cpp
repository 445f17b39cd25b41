#include "compact_math/decrypt.hpp"

#include <numeric>
#include <utility>

#include "backend/gather.hpp"
#include "compact_math/file_slices.hpp"
#include "compact_math/keygen.hpp"
#include "compact_math/layout.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::compact {
namespace {

/// Unpacks the heads of some files. A field that is out of range needs no check here: it cannot match an
/// encryption.
struct Heads {
  Heads(const AuthorityElements& key, std::span<const Ciphertext> batch) {
    const Params& params = key.params();
    const auto read = [&](ByteView PackedHead<ByteView>::*part, const Packing& packing) {
      std::vector<ByteView> parts;
      for (const Ciphertext& file : batch) parts.push_back(PackedHead(params, file.head).*part);
      return unpack_unchecked(key.algebra(), parts, packing);
    };
    a_s = to_ntt(read(&PackedHead<ByteView>::a_s, params.a_packing()));
    a_prime_s = to_ntt(read(&PackedHead<ByteView>::a_prime_s, params.wire_packing()));
    u_s = read(&PackedHead<ByteView>::u_s, params.u_packing());
  }

  Ntt a_s;
  Ntt a_prime_s;
  Coeffs u_s;
};

/// Lists the steps of some files' paths, one path after the other.
struct Paths {
  /// Returns whether the file has a path.
  bool add(const Params& params, const Graph& graph, const Ciphertext& ciphertext, std::size_t file) {
    const std::optional<std::vector<Step>> path = graph.find_path(*ciphertext.list, ciphertext.sent);
    if (!path) return false;
    std::vector<std::size_t> sent_before(ciphertext.sent.size());
    std::exclusive_scan(ciphertext.sent.begin(), ciphertext.sent.end(), sent_before.begin(), std::size_t{0});
    for (const Step& step : *path) {
      files.push_back(file);
      edges.push_back(step.edge);
      wires.push_back(record(ciphertext.wires, params.wire_bytes(), sent_before[step.position]));
    }
    return true;
  }

  std::vector<std::size_t> files;
  std::vector<std::size_t> edges;
  std::vector<ByteView> wires;
};

/// Decodes each file's seed, and checks it by encrypting again.
void decapsulate(const AuthorityElements& key, CoeffsView phases, std::span<const Ciphertext> batch,
                 std::span<Decapsulated> results) {
  SecretBytes decoded(batch.size() * Seed::kSize);
  decode(decoded, phases);
  std::vector<Seed> seeds(batch.size());
  for (std::size_t i = 0; i < batch.size(); ++i)
    seeds[i] = Seed::from(record(ByteView(decoded), Seed::kSize, i));
  const Secret<std::uint8_t> matches = match_encryptions(key, seeds, batch);
  for (std::size_t i = 0; i < batch.size(); ++i) results[i] = {seeds[i], matches[i] != 0};
}

}  // namespace

Decryptor::Decryptor(const AuthorityElements& key, const Graph& graph, EdgeSource edges,
                     std::size_t cache_bytes)
    : key_(&key),
      graph_(&graph),
      packed_(std::move(edges)),
      unpacked_(cache_bytes / (3 * key.params().ring().element_bytes())) {
  check_path(key.params(), graph);
}

Decryptor::Decryptor(const AuthorityElements& key, const Graph& graph, ByteView edges,
                     std::size_t cache_bytes)
    : Decryptor(
          key, graph,
          [edges, size = key.params().edge_bytes()](std::size_t edge) { return record(edges, size, edge); },
          cache_bytes) {
  if (edges.size() != graph.edges().size() * key.params().edge_bytes())
    throw Error(Cause::damaged, "the key is damaged: its size does not fit its policy");
}

Decryptor::Edges Decryptor::unpack(std::span<const std::size_t> numbers) const {
  const Params& params = key_->params();
  std::vector<ByteView> a;
  std::vector<ByteView> a_prime;
  std::vector<ByteView> wire;
  for (const std::size_t number : numbers) {
    const PackedEdge edge(params, packed_(number));
    a.push_back(edge.a);
    a_prime.push_back(edge.a_prime);
    wire.push_back(edge.wire);
  }
  const Algebra& algebra = key_->algebra();
  return {unpack_signed(algebra, a, params.wide_bits()),
          unpack_signed(algebra, a_prime, params.narrow_bits()),
          to_ntt(unpack_signed(algebra, wire, params.narrow_bits()))};
}

// Along a path the labels cancel, so the edges' products with the ciphertext add up to u s.
Coeffs Decryptor::phases(std::span<const Ciphertext> batch, std::vector<bool>& has_path) const {
  const Algebra& algebra = key_->algebra();
  Heads heads(*key_, batch);
  Paths paths;
  for (std::size_t file = 0; file < batch.size(); ++file)
    has_path.push_back(paths.add(key_->params(), *graph_, batch[file], file));

  const auto add_steps = [&](Ntt& sums, std::size_t first, std::size_t count) {
    const auto edges =
        unpacked_.get(std::span<const std::size_t>(paths.edges).subspan(first, count),
                      [this](std::span<const std::size_t> missing) { return unpack(missing); });
    const Ntt wires = to_ntt(unpack_unchecked(algebra, std::span(paths.wires).subspan(first, count),
                                              key_->params().wire_packing()));
    Sums<Form::coeff> head_factors(algebra);
    Sums<Form::ntt> products(algebra);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t file = paths.files[first + i];
      const auto& [y, index] = edges[i];
      head_factors.add(2 * file, y->a[index]);
      head_factors.add(2 * file + 1, y->a_prime[index]);
      products.add(file, y->wire[index], wires[i]);
    }
    const Ntt y_head = to_ntt(head_factors.first(2 * batch.size()));
    for (std::size_t file = 0; file < batch.size(); ++file) {
      products.add(file, y_head[2 * file], heads.a_s[file]);
      products.add(file, y_head[2 * file + 1], heads.a_prime_s[file]);
    }
    products.add_to(sums);
  };
  // A step takes the three elements of its edge, and one of the file.
  const Slices slices(algebra.backend(), paths.edges.size(), 4 * algebra.ring().element_bytes());
  return std::move(heads.u_s) - to_coeff(slices.sum<Form::ntt>(algebra.ring(), batch.size(), add_steps));
}

Coeffs Decryptor::phases(std::span<const Ciphertext> batch) const {
  for (const Ciphertext& file : batch) check_sizes(key_->params(), file);
  std::vector<bool> has_path;
  return phases(batch, has_path);
}

std::vector<Decapsulated> Decryptor::decrypt(std::span<const Ciphertext> batch) const {
  for (const Ciphertext& file : batch) check_sizes(key_->params(), file);
  std::vector<Decapsulated> results(batch.size());
  slices_of_files(*key_, batch).for_each([&](std::size_t first, std::size_t count) {
    const std::span<const Ciphertext> files = batch.subspan(first, count);
    std::vector<bool> has_path;
    decapsulate(*key_, phases(files, has_path), files, std::span(results).subspan(first, count));
    for (std::size_t i = 0; i < count; ++i) {
      if (!has_path[i]) results[first + i] = {};
    }
  });
  return results;
}

Decapsulated decrypt(const MasterKey& master, const Ciphertext& ciphertext) {
  const AuthorityElements& key = master.public_key();
  check_sizes(key.params(), ciphertext);
  Heads head(key, {&ciphertext, 1});
  const Ntt s = to_ntt(master.trapdoor().invert(head.a_s, head.a_prime_s));
  Decapsulated result;
  decapsulate(key, std::move(head.u_s) - to_coeff(key.u() * s), {&ciphertext, 1}, {&result, 1});
  return result;
}

}  // namespace latcrypt::compact
