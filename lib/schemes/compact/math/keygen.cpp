#include "compact_math/keygen.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "backend/gather.hpp"
#include "base/progress.hpp"
#include "compact_math/layout.hpp"
#include "latcrypt/error.hpp"
#include "lattice/short_vector.hpp"

namespace latcrypt::compact {
namespace {

// Equal coins for two different graphs would meet two targets with one perturbation, which reveals r.
Seed key_coins(const MasterKey& master, const Graph& graph, const Seed& fresh) {
  Transcript transcript("latcrypt compact key");
  transcript.add(master.seed()).add(fresh).add(master.public_key().authority());
  for (const Edge& edge : graph.edges()) {
    Bytes wire;
    edge.wire.encode(wire);
    transcript.add_number(edge.source).add(wire).add_number(edge.target);
  }
  return transcript.seed();
}

/// Samples the edges of one key. It derives a label each time that it needs one, and so stores none.
class EdgeSampler {
 public:
  EdgeSampler(const MasterKey& master, const Graph& graph, const Seed& fresh)
      : master_(&master),
        graph_(&graph),
        coins_(key_coins(master, graph, fresh)),
        labels_(Coins(coins_).stream("labels")) {}

  /// Finds a short y with (1, a, a', H(wire)) y = label(target) - label(source), up to a remainder below p/2.
  void sample(std::size_t number, ByteSpan out) const {
    const AuthorityElements& key = master_->public_key();
    const Params& params = key.params();
    const Algebra& algebra = key.algebra();
    const Edge& edge = graph_->edges()[number];
    const Coins coins(Transcript("latcrypt compact edge").add(coins_).add_number(number).seed());

    const Secret<std::int64_t> y_wire =
        lattice::noise_integers(algebra, Noise::gaussian(params.widths().narrow), coins.stream("wire"), 1);
    const Ntt hashed = hash_to_ring(algebra, std::array{key.stream_of(edge.wire)});
    const Ntt target = label(edge.target) - label(edge.source) - hashed * to_ntt(algebra.embed(y_wire, 1));
    const lattice::CompactTrapdoor& trapdoor = master_->trapdoor();
    const Secret<std::int64_t> y = trapdoor.near_preimage(target, trapdoor.perturb(coins), coins);

    // The factor of 1 is not stored: decryption counts it as noise.
    const PackedEdge packed(params, out);
    const std::size_t n = params.ring().n();
    store(packed.a, record(std::span(y), n, 1), params.wide_bits());
    store(packed.a_prime, record(std::span(y), n, 2), params.narrow_bits());
    store(packed.wire, y_wire, params.narrow_bits());
  }

 private:
  [[nodiscard]] Ntt label(NodeNumber node) const {
    const AuthorityElements& key = master_->public_key();
    if (node == kStart) return key.algebra().zeros<Form::ntt>(1);
    if (node == kAccepting) return Ntt(key.u());
    return hash_to_ring(key.algebra(), std::array{labels_.at(node)});
  }

  // An edge fails to fit with a chance below 2^-41. It is not sampled again, since each is sampled once.
  static void store(ByteSpan out, std::span<const std::int64_t> values, unsigned bits) {
    if (!lattice::fits(values, bits))
      throw Error(Cause::system, "a sample was too large, by rare chance: try again");
    lattice::pack_signed(out, values, bits);
  }

  const MasterKey* master_;
  const Graph* graph_;
  Seed coins_;
  Stream labels_;
};

}  // namespace

void check_path(const Params& params, const Graph& graph) {
  if (graph.longest_path() > params.path()) {
    throw Error(Cause::request, "the policy needs a path of " + std::to_string(graph.longest_path()) +
                                    " edges, and this authority's parameters allow " +
                                    std::to_string(params.path()));
  }
}

void keygen(const MasterKey& master, const Graph& graph, const Seed& fresh,
            const std::function<void(ByteView)>& write) {
  constexpr std::size_t kEdgesForEachThread = 32;
  const Params& params = master.public_key().params();
  check_path(params, graph);
  Backend& backend = master.public_key().algebra().backend();
  const EdgeSampler sampler(master, graph, fresh);
  const std::size_t total = graph.edges().size();
  for (std::size_t done = 0; done < total;) {
    const std::size_t count = std::min(total - done, kEdgesForEachThread * backend.threads().size());
    SecretBytes edges(count * params.edge_bytes());
    backend.threads().for_each(count, [&](std::size_t i) {
      sampler.sample(done + i, record(ByteSpan(edges), params.edge_bytes(), i));
    });
    write(edges);
    done += count;
    ProgressScope::report(done, total);
  }
}

SecretBytes keygen(const MasterKey& master, const Graph& graph, const Seed& fresh) {
  SecretBytes edges;
  edges.reserve(graph.edges().size() * master.public_key().params().edge_bytes());
  keygen(master, graph, fresh, [&](ByteView some) { edges.insert(edges.end(), some.begin(), some.end()); });
  return edges;
}

}  // namespace latcrypt::compact
