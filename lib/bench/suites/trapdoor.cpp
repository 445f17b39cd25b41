#include <optional>

#include "bench/suites.hpp"
#include "bench/suites/cases.hpp"
#include "core/trapdoor_keys.hpp"
#include "cpabe/cpabe.hpp"
#include "gpv/gpv.hpp"
#include "ibe/ibe.hpp"

// These suites time the three schemes that rest on preimage sampling. Keys are open already, as in a batch.
namespace latcrypt::bench {
namespace {

using lattice::dual_regev::Decapsulated;

Spec spec(const char* op, std::string case_name, const Gadget& gadget, std::size_t bytes = 0) {
  return {op, std::move(case_name), api::gadget_params(gadget).set("k", gadget.k()), 1, bytes};
}

/// Every run makes another authority: how many trapdoors it tries depends on its coins.
template <class Use>
void measure_setup(Runner& runner, const std::string& name, const Gadget& gadget,
                   const lattice::Widths& widths, const Use& use) {
  lattice::Authority made;
  const auto solves = [&] {
    const lattice::PublicRow row(runner.backend(), gadget, made.lattice_key);
    const Coeffs y = row.open(made.trapdoor_seed, widths).preimage(row.a()[1], Coins(Seed::random()));
    return residues(dot(row.a(), to_ntt(Coeffs(y)))) == residues(row.a()[1]);
  };
  runner.measure(
      spec("setup", name, gadget, lattice::lattice_key_bytes(gadget)),
      {.run = [&] { use(made = lattice::make_authority(runner.backend(), gadget, widths, Seed::random())); },
       .check = solves});
}

/// This times encrypt(seed, slot, written) and decrypt(slot), each with the hash of the slot that a file
/// needs.
template <class Encrypt, class Decrypt>
struct Encapsulation {
  Runner& runner;
  Encrypt encrypt;
  Decrypt decrypt;
  Buffer slot;
  Seed seed = Seed::random();

  [[nodiscard]] bool is_right(const Decapsulated& result) const {
    return result.valid && result.seed.bytes == seed.bytes;
  }
  void fill() {
    encrypt(seed, slot.bytes(), [](ByteView) {});
  }
  void fill_and_hash() {
    if (!runner.hashing()) return fill();
    TrailingHash hash(slot.bytes());
    encrypt(seed, slot.bytes(), hash.listener());
    hash.finish();
  }
  bool works() {
    fill();
    return is_right(decrypt(slot.bytes()));
  }
  void hash() const {
    if (runner.hashing()) sha256(slot.bytes());
  }

  void measure(const std::string& name, const Gadget& gadget) {
    runner.measure(spec("encrypt", name, gadget, slot.size()),
                   {.run = [&] { fill_and_hash(); },
                    .check = [&] { return is_right(decrypt(slot.bytes())); },
                    .hashes = true});
    fill();
    Decapsulated result;
    const auto run = [&] {
      runner.backend().threads().beside([&] { hash(); }, [&] { result = decrypt(slot.bytes()); });
    };
    runner.measure(spec("decrypt", name, gadget),
                   {.run = run, .check = [&] { return is_right(result); }, .hashes = true});
  }
};

template <class Encrypt, class Decrypt>
Encapsulation<Encrypt, Decrypt> encapsulation(Runner& runner, std::size_t bytes, Encrypt encrypt,
                                              Decrypt decrypt) {
  return {runner, encrypt, decrypt, runner.backend().allocate_host(bytes)};
}

}  // namespace

void cpabe_case(Runner& runner, const std::string& name, const cpabe::Params& params) {
  const auto widths = lattice::Widths::of(params.gadget);
  measure_setup(runner, name, params.gadget, widths, [](const lattice::Authority&) {});

  const lattice::Authority made =
      lattice::make_authority(runner.backend(), params.gadget, widths, Seed::random());
  const cpabe::PublicKey key(runner.backend(), params, made.lattice_key, Digest{});
  const lattice::Trapdoor trapdoor = key.row().open(made.trapdoor_seed, widths);
  const policy::Clause all(params.bits, 1);
  cpabe::UserKey user = cpabe::keygen(key, trapdoor, all, Seed::random());
  auto slot = encapsulation(
      runner, params.slot_bytes(all),
      [&](const Seed& seed, ByteSpan out, const OnWritten& written) {
        cpabe::encrypt(key, 0, all, seed, out, written);
      },
      [&](ByteView in) { return cpabe::decrypt(key, user, 0, all, in); });

  runner.measure(spec("keygen", name, params.gadget, packed(user.omega).size()),
                 {.run = [&] { packed((user = cpabe::keygen(key, trapdoor, all, Seed::random())).omega); },
                  .check = [&] { return slot.works(); }});
  slot.measure(name, params.gadget);
}

void gpv_case(Runner& runner, const std::string& name, const gpv::Params& params) {
  measure_setup(runner, name, params.gadget, params.widths, [](const lattice::Authority&) {});

  const lattice::Authority made =
      lattice::make_authority(runner.backend(), params.gadget, params.widths, Seed::random());
  const gpv::Signer signer(runner.backend(), params, made);
  const gpv::Verifier verifier(runner.backend(), params, made.lattice_key);
  gpv::Salt salt;
  Bytes vector;
  std::optional<lattice::Perturbation> prepared;
  const auto hash = [&] {
    Digest digest;
    gpv::message_hash(Digest{}, salt).update(bytes_of("A short message.")).finish(digest);
    return digest;
  };
  const auto offline = [&] { prepared = signer.prepare(Seed::random()); };
  const auto online = [&] {
    fill_random(salt);
    vector = signer.sign(hash(), std::move(*prepared));
  };
  const auto sign = [&] {
    const gpv::Nonce nonce = signer.nonce();
    salt = nonce.salt();
    vector = signer.sign(hash(), nonce);
  };
  const auto verify = [&] { return verifier.verify(hash(), vector); };

  const std::size_t bytes = sizeof salt + params.vector_bytes();
  runner.measure(spec("sign", name, params.gadget, bytes), {.run = sign, .check = verify});
  runner.measure(spec("sign-offline", name, params.gadget),
                 {.run = offline, .check = [&] { return online(), verify(); }});
  runner.measure(spec("sign-online", name, params.gadget, bytes),
                 {.prepare = offline, .run = online, .check = verify});
  sign();
  bool good = false;
  runner.measure(spec("verify", name, params.gadget),
                 {.run = [&] { good = verify(); }, .check = [&] { return good; }});
}

void ibe_case(Runner& runner, const std::string& name, const Gadget& gadget) {
  const auto widths = lattice::Widths::of(gadget);
  const auto expand = [&](const lattice::Authority& made) {
    return ibe::PublicKey(runner.backend(), gadget, made.lattice_key, Digest{});
  };
  const auto audit = [&](const lattice::Authority& made) {
    return ibe::audit(expand(made), made.trapdoor_seed);
  };
  measure_setup(runner, name, gadget, widths, audit);

  const lattice::Authority made = lattice::make_authority(runner.backend(), gadget, widths, Seed::random());
  const ibe::PublicKey key = expand(made);
  const ibe::Issuer issuer(expand(made), made.trapdoor_seed, audit(made));
  std::string identity = "user 0";
  Ntt user = issuer.keygen(identity);
  auto slot = encapsulation(
      runner, ibe::slot_bytes(gadget),
      [&](const Seed& seed, ByteSpan out, const OnWritten&) { ibe::encrypt(key, 0, identity, seed, out); },
      [&](ByteView in) { return ibe::decrypt(key, user, 0, identity, in); });

  // With one identity, the processor would learn the sampler's rejections by heart.
  std::size_t issued = 0;
  runner.measure(spec("keygen", name, gadget, packed(user).size()),
                 {.prepare = [&] { identity = "user " + std::to_string(++issued); },
                  .run = [&] { packed(user = issuer.keygen(identity)); },
                  .check = [&] { return slot.works(); }});
  slot.measure(name, gadget);
}

void gpv_suite(Runner& runner) {
  const std::string name = "n=1024";
  if (runner.wants({"setup", "sign", "sign-offline", "sign-online", "verify"}, name)) {
    gpv_case(runner, name, gpv::Params::standard());
  }
}

void ibe_suite(Runner& runner) {
  const std::string name = "identities=1";
  if (runner.wants({"setup", "keygen", "encrypt", "decrypt"}, name)) {
    ibe_case(runner, name, lattice::dual_regev::standard_gadget());
  }
}

void cpabe_suite(Runner& runner) {
  for (const std::size_t attributes : {8U, 32U, 128U}) {
    const std::string name = "attributes=" + std::to_string(attributes);
    if (runner.wants({"setup", "keygen", "encrypt", "decrypt"}, name)) {
      cpabe_case(runner, name, cpabe::Params::for_bits(attributes));
    }
  }
}

}  // namespace latcrypt::bench
