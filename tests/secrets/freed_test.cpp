// These tests look for what a program that uses the library could find in its heap, or in a core dump, once
// its handles are gone. They run without valgrind, which has its own free().

#include <catch2/catch.hpp>
#include <functional>

#include "core/scheme.hpp"
#include "keypolicy/parts.hpp"
#include "latcrypt/latcrypt.hpp"
#include "secrets/freed.hpp"

namespace latcrypt::test {
namespace {

constexpr std::string_view kPlain = "This text must not stay in the heap.";
constexpr std::string_view kPhrase = "correct horse battery staple";

struct Program {
  Program() {
    freed.watch(bytes_of(kPlain));
    freed.watch(bytes_of(kPhrase));
  }

  /// Returns the key after saving and loading it three times: binary, armored, and under a passphrase.
  SecretKey stored(SecretKey key) {
    const auto phrase = [] { return SecretBytes(kPhrase.begin(), kPhrase.end()); };
    freed.watch(key.state().secret);
    for (const SecretSaveOptions& options :
         {SecretSaveOptions{}, {.armor = true}, {.passphrase = phrase(), .work_factor = 10}}) {
      MemorySink file;
      key.save(file, options);
      MemorySource in(file.bytes());
      key = SecretKey::load(in, {.passphrase = phrase});
    }
    return key;
  }

  void round_trip(const SecretKey& key, const std::function<void(Source&, Sink&)>& encrypt) {
    MemorySource plain(bytes_of(kPlain));
    MemorySink sealed;
    encrypt(plain, sealed);
    MemorySource in(sealed.bytes());
    MemorySink out;
    decrypt(*context, key, in, out);
    CHECK((text_of(out.bytes()) == kPlain));
  }

  /// Call it when every handle is gone.
  std::size_t finds() {
    context.reset();
    return freed.finds;
  }

  FreedMemory freed;
  std::optional<Context> context{ContextOptions{.backend = BackendChoice::cpu, .threads = 1}};
};

}  // namespace

TEST_CASE("no key, seed, passphrase or plaintext is left in freed memory", "[.freed]") {
  Program program;
  Context& context = *program.context;  // NOLINT(bugprone-unchecked-optional-access)
  const Schema schema = Schema::of_bools({"a"});
  const Policy policy = Policy::parse(schema, "a");

  SECTION("kpabe") {
    const SecretKey master = program.stored(kpabe::setup(context, schema).secret_key);
    program.round_trip(program.stored(kpabe::keygen(context, master, policy)), [&](Source& in, Sink& out) {
      kpabe::encrypt(context, master.public_key(), {"a"}, in, out);
    });
  }
  SECTION("kpabe-compact") {
    const SecretKey master = program.stored(kpabe::setup_scheme(context, "kpabe-compact", schema).secret_key);
    const SecretKey key = program.stored(keypolicy::master_part(master).keygen(context.engine(), policy, 0));
    program.round_trip(
        key, [&](Source& in, Sink& out) { kpabe::encrypt(context, master.public_key(), {"a"}, in, out); });
  }
  SECTION("cpabe") {
    const SecretKey master = program.stored(cpabe::setup(context, schema).secret_key);
    program.round_trip(program.stored(cpabe::keygen(context, master, {"a"})), [&](Source& in, Sink& out) {
      cpabe::encrypt(context, master.public_key(), policy, in, out);
    });
  }
  SECTION("ibe") {
    const SecretKey master = program.stored(ibe::setup(context).secret_key);
    program.round_trip(program.stored(ibe::keygen(context, master, "ana")), [&](Source& in, Sink& out) {
      ibe::encrypt(context, master.public_key(), {"ana"}, in, out);
    });
  }
  SECTION("pre") {
    const SecretKey ana = program.stored(pre::setup(context, pre::ParameterSet::compact).secret_key);
    const KeyPair bo = pre::setup(context, pre::ParameterSet::compact);
    const SecretKey ana_to_bo = program.stored(pre::keygen(context, ana, bo.public_key));
    program.round_trip(bo.secret_key, [&](Source& in, Sink& out) {
      MemorySink fresh;
      pre::encrypt(context, ana.public_key(), in, fresh);
      MemorySource passing(fresh.bytes());
      pre::reencrypt(context, ana_to_bo, passing, out);
    });
  }
  SECTION("ipfe, whose rows are not wiped") {
    const KeyPair lab = ipfe::setup(context, {.length = 1, .x = {"2"}, .y = {"2"}});
    MemorySource vectors(bytes_of("2\n"));
    const SecretKey key = program.stored(ipfe::keygen(context, program.stored(lab.secret_key), vectors));
    MemorySource rows(bytes_of("-1\n"));
    MemorySink sealed;
    ipfe::encrypt(context, lab.public_key, rows, sealed);
    MemorySource in(sealed.bytes());
    MemorySink products;
    decrypt(context, key, in, products);
  }
  SECTION("gpv") {
    const SecretKey key = program.stored(gpv::setup(context).secret_key);
    std::vector<gpv::Prepared> prepared = gpv::prepare(context, key, 1);
    MemorySource first(bytes_of(kPlain));
    MemorySink signature;
    gpv::sign(context, key, first, signature);
    program.freed.watches_seeds = false;  // A prepared signature's salt comes from the system, and is public.
    MemorySource message(bytes_of(kPlain));
    gpv::sign(context, std::move(prepared.front()), message, signature);
  }
  CHECK(program.finds() == 0);
}

TEST_CASE("a copy that is not wiped is found", "[.freed]") {
  Program program;
  const Seed seed = Seed::random();
  std::string(text_of(seed.bytes)).append(kPlain).clear();
  CHECK(program.finds() >= 2);
}

}  // namespace latcrypt::test
