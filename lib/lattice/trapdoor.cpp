#include "lattice/trapdoor.hpp"

#include <mutex>
#include <optional>

#include "latcrypt/error.hpp"
#include "lattice/gadget_sampler.hpp"
#include "lattice/perturbation_sampler.hpp"

namespace latcrypt::lattice {
namespace {

// The expansion uses integers only, so what a stored seed means never depends on floating point.
Secret<std::int64_t> expand(const Algebra& algebra, const Gadget& gadget, const Seed& seed) {
  return noise_integers(algebra, Noise::gaussian(kSigma), Coins(seed).stream("trapdoor"), 2 * gadget.k());
}

}  // namespace

Ntt public_row(NttView a, NttView tail) {
  const std::int64_t one[] = {1};
  return join<Form::ntt>({to_ntt(Algebra(a.backend(), a.ring()).embed(one, 1)), a, tail});
}

struct Trapdoor::State {
  struct Samplers {
    PerturbationSampler perturbation;
    GadgetSampler gadget;
  };

  State(const Algebra& on, const Gadget& of, const Seed& seed, NttView a, const Widths& with)
      : algebra(on),
        gadget(of),
        widths(with),
        name(Transcript("latcrypt trapdoor name").add(seed).digest()),
        coefficients(expand(on, of, seed)),
        t(to_ntt(on.embed(coefficients, 2 * of.k()))),
        row(public_row(a, on.gadget_row(of) - a * t.slice(of.k(), of.k()) - t.slice(0, of.k()))) {}

  // Setup needs only the tail.
  const Samplers& samplers() {
    const std::scoped_lock lock(mutex);
    if (!built) {
      built.emplace(Samplers{{algebra, gadget, ShortMatrix(algebra, coefficients), widths},
                             {algebra, gadget, widths.smoothing}});
    }
    return *built;
  }

  Algebra algebra;
  Gadget gadget;
  Widths widths;
  Digest name;
  Secret<std::int64_t> coefficients;
  Ntt t;
  Ntt row;
  std::mutex mutex;
  std::optional<Samplers> built;
};

Seed Trapdoor::choose(const Algebra& algebra, const Gadget& gadget, const Coins& coins,
                      const Widths& widths) {
  const Stream candidates = coins.stream("trapdoor seeds");
  for (std::uint64_t attempt = 0;; ++attempt) {
    Seed seed;
    candidates.at(attempt).fill(seed.bytes);
    if (ShortMatrix(algebra, expand(algebra, gadget, seed)).within(widths.bound)) return seed;
  }
}

Trapdoor::Trapdoor(const Algebra& algebra, const Gadget& gadget, const Seed& seed, NttView a,
                   const Widths& widths)
    : state_(std::make_unique<State>(algebra, gadget, seed, a, widths)) {}
Trapdoor::Trapdoor(Trapdoor&&) noexcept = default;
Trapdoor::~Trapdoor() = default;

NttView Trapdoor::tail() const { return state_->row.slice(2, state_->gadget.k()); }

Coeffs Trapdoor::preimage(NttView u, const Coins& coins) const { return preimage(u, perturb(coins)); }

Coeffs Trapdoor::preimage_of(const std::function<Ntt()>& target, const Coins& coins) const {
  std::optional<Perturbation> perturbation;
  Ntt u;
  state_->algebra.backend().threads().beside([&] { perturbation = perturb(coins); }, [&] { u = target(); });
  return preimage(u, std::move(perturbation).value());
}

Perturbation Trapdoor::perturb(const Coins& coins) const { return offline(coins, nullptr); }

Coeffs Trapdoor::preimage(NttView u, Perturbation perturbation) const {
  return online(u, std::move(perturbation), nullptr);
}

Seed Trapdoor::audit(NttView u, const Coins& coins) const {
  Trace trace;
  trace.reserve(3 * state_->row.size() * u.ring().n());
  const Coeffs y = online(u, offline(coins, &trace), &trace);
  const ByteView bits(reinterpret_cast<const std::uint8_t*>(trace.data()), trace.size() * sizeof(double));
  return Transcript("latcrypt sampler audit").add(bits).add(packed(y).bytes()).seed();
}

Perturbation Trapdoor::offline(const Coins& coins, Trace* trace) const {
  Coeffs p = state_->algebra.embed(state_->samplers().perturbation.sample(coins, trace), state_->row.size());
  Ntt image = dot(state_->row, to_ntt(Coeffs(p)));
  return {state_->name, coins, std::move(p), std::move(image)};
}

// y = p + (T; I) z, where G z = u - A p (Micciancio and Peikert, "Trapdoors for Lattices", algorithm 3).
Coeffs Trapdoor::online(NttView u, Perturbation perturbation, Trace* trace) const {
  if (perturbation.p_.size() == 0 || perturbation.owner_ != state_->name ||
      !state_->row.matches<Form::coeff>(perturbation.p_)) {
    throw Error(Cause::request, "the prepared randomness is used up, or belongs to another key");
  }
  const std::size_t k = state_->gadget.k();
  const Coeffs rest = to_coeff(Ntt(u) - perturbation.image_);
  const Coeffs z =
      state_->algebra.embed(state_->samplers().gadget.sample(rest, perturbation.coins_, trace), k);
  const Coeffs tz = to_coeff(sum_of_products({{state_->t, to_ntt(Coeffs(z)), k}}));
  return std::move(perturbation.p_ += join<Form::coeff>({tz, z}));
}

}  // namespace latcrypt::lattice
