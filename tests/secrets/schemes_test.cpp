// Each scheme encrypts and decrypts with its keys, coins and messages marked. Valgrind gives the verdict.

#include <catch2/catch.hpp>

#include "backend/host/host_backend.hpp"
#include "backend/open.hpp"
#include "backend/reference/kernels.hpp"
#include "core/engine.hpp"
#include "ipfe/decrypt.hpp"
#include "ipfe/encryptor.hpp"
#include "ipfe/keys.hpp"
#include "latcrypt/latcrypt.hpp"
#include "pubsub/wire/cipher.hpp"
#include "secrets/marks.hpp"
#include "support/files.hpp"

namespace latcrypt::test {
namespace {

const std::string kMemo = "Long enough for several blocks of the payload's cipher, and for a part of one.";

Context context_on(std::unique_ptr<Backend> backend) {
  Context context({.backend = BackendChoice::cpu});
  context.engine().use(std::move(backend));
  return context;
}

/// Repeats the test for each table of kernels, the reference's included.
Context each_context() { return context_on(open_cpu(1, GENERATE(from_range(instruction_sets())))); }

/// Returns the ciphertext that encrypt(source, sink) makes of the memo. It is public.
template <class Encrypt>
std::string sealed_by(const Encrypt& encrypt) {
  return revealed(piped(marked(kMemo), encrypt));
}

std::string opened(Context& context, const SecretKey& key, const std::string& file,
                   const DecryptOptions& options = {}) {
  return revealed(piped(file, [&](Source& in, Sink& out) { decrypt(context, key, in, out, options); }));
}

void send_to_an_identity(Context& context) {
  const SecretKey key = marked_key("ibe/user.key");
  const std::string file = sealed_by(
      [&](Source& in, Sink& out) { ibe::encrypt(context, key.public_key(), {"ana@example.org"}, in, out); });
  CHECK(opened(context, key, file) == kMemo);
}

/// Sends to an identity with the reference kernels, but leak(sample) sees one error of each element.
template <void (*leak)(std::uint32_t)>
void send_with_a_leak() {
  host::Kernels kernels = reference::kernels();
  kernels.binomial = [](std::uint32_t* out, const std::uint64_t* random, std::size_t count) {
    reference::kernels().binomial(out, random, count);
    leak(out[0]);
  };
  Context context = context_on(std::make_unique<host::HostBackend>("leaky", kernels, 1));
  send_to_an_identity(context);
}

std::array<volatile std::uint32_t, 2> leaked{};

void branch_on(std::uint32_t secret) {
  if (secret % 2 == 0) leaked[0] = 1;
}

void index_by(std::uint32_t secret) { leaked[secret % 2] = 1; }

}  // namespace

TEST_CASE("a planted branch", "[.branch]") { send_with_a_leak<branch_on>(); }
TEST_CASE("a planted index", "[.index]") { send_with_a_leak<index_by>(); }

TEST_CASE("identity-based encryption") {
  Context context = each_context();
  send_to_an_identity(context);
}

TEST_CASE("ciphertext-policy ABE, with a required bit and a free one") {
  Context context = each_context();
  const SecretKey key = marked_key("cpabe/user.key");
  const Policy policy = Policy::parse(key.public_key().schema(), "level > 1");
  const std::string file =
      sealed_by([&](Source& in, Sink& out) { cpabe::encrypt(context, key.public_key(), policy, in, out); });
  CHECK(opened(context, key, file) == kMemo);
}

TEST_CASE("key-policy ABE, whole, evaluated, and trusting the proxy") {
  Context context = each_context();
  const SecretKey key = marked_key("kpabe/user.key");
  const std::string whole = sealed_by([&](Source& in, Sink& out) {
    kpabe::encrypt(context, key.public_key(), {"team=hr", "urgent"}, in, out);
  });
  FileSource frozen(LATCRYPT_SOURCE_DIR "/tests/frozen/kpabe/evaluated.lc");
  const std::string evaluated = written_by([&](Sink& out) {
    for (std::array<std::uint8_t, 4096> piece{}; const std::size_t size = frozen.read(piece);)
      out.write(std::span(piece).first(size));
  });
  // A key streams the diagram for its first file, and keeps a plan from the second on.
  const std::string message = opened(context, key, evaluated);
  CHECK(opened(context, key, whole) == kMemo);
  CHECK(opened(context, key, evaluated) == message);
  CHECK(opened(context, key, evaluated, {.trust_proxy = true}) == message);
}

TEST_CASE("compact key-policy ABE, whole and evaluated, with texts") {
  Context context = each_context();
  const SecretKey key = marked_key("compact/64-user.key");
  const PublicKey authority = key.public_key();
  const std::string whole = sealed_by([&](Source& in, Sink& out) {
    kpabe::encrypt(context, authority, {"project=Apollo", "labels=draft", "urgent"}, in, out);
  });
  const std::string evaluated = piped(whole, [&](Source& in, Sink& out) {
    kpabe::eval(context, authority, Policy::parse(authority.schema(), "project = apollo and urgent"), in,
                out);
  });
  CHECK(opened(context, key, whole) == kMemo);
  CHECK(opened(context, key, evaluated) == kMemo);
}

TEST_CASE("proxy re-encryption, from setup on") {
  using enum pre::ParameterSet;
  Context context = each_context();
  const pre::ParameterSet set = GENERATE(flooded, compact, gsw);
  const KeyPair ana = pre::setup(context, set);
  const KeyPair bo = pre::setup(context, set);
  const SecretKey ana_to_bo = pre::keygen(context, ana.secret_key, bo.public_key);
  const std::string fresh =
      sealed_by([&](Source& in, Sink& out) { pre::encrypt(context, ana.public_key, in, out); });
  const std::string passed =
      revealed(piped(fresh, [&](Source& in, Sink& out) { pre::reencrypt(context, ana_to_bo, in, out); }));
  CHECK(opened(context, ana.secret_key, fresh) == kMemo);
  CHECK(opened(context, bo.secret_key, passed) == kMemo);

  const SecretBytes polynomial(pre::plaintext_bytes(bo.public_key), 0x5A);
  const pre::Polynomials sealed = pre::encrypt(context, bo.public_key, marked(polynomial));
  CHECK(revealed(pre::decrypt(context, bo.secret_key, sealed)) == polynomial);
}

// Reading rows and printing products take a time that depends on them, so this works on integers.
TEST_CASE("inner products, from setup on, for one row and for several") {
  Context context = each_context();
  Backend& backend = *context.engine().backend({});
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
  const ipfe::Params params = ipfe::Params::smallest_for({.length = 2, .x = 1000, .y = 1000}).value();
  const Seed master = Seed::random();
  Bytes public_key(params.key_bytes(params.length()));
  make_public_key(public_key, backend, params, master);
  ipfe::Encryptor encryptor(backend, params, ipfe::public_seed_of(master), revealed(public_key));

  using Integers = Secret<std::int64_t>;
  const Integers y{2, -1};
  Bytes packed_key(params.key_bytes(1));
  make_vector_keys(packed_key, backend, params, master, y);
  const Ntt key = Algebra(backend, params.ring()).unpack<Form::ntt>(packed_key);
  const auto products_of = [&](const Integers& columns) {
    const std::size_t rows = columns.size() / params.length();
    Bytes ciphertext(params.ciphertext_bytes(rows));
    encryptor.encrypt(ciphertext, marked(columns), Seed::random());
    return revealed(ipfe::Ciphertext(backend, params, revealed(ciphertext), rows).products({y, key}));
  };
  CHECK(products_of({5, -7}) == Integers{17});
  CHECK(products_of({0, -1000, 3, 0, 1000, 1}) == Integers{0, -3000, 5});
}

TEST_CASE("a published message under its envelope's seed") {
  const Seed key = pubsub::envelope_key(Seed::random(), {}, {});
  pubsub::MessageCipher cipher;
  const auto through_cipher = [&](std::string text) {
    cipher.start(key, 1);
    cipher.apply(bytes_of(text), reinterpret_cast<std::uint8_t*>(text.data()));
    return revealed(text);
  };
  const std::string sealed = through_cipher(marked(kMemo));
  CHECK(through_cipher(sealed) == kMemo);
  CHECK(revealed(pubsub::message_tag(key, 1, sha256(bytes_of(sealed)))) != Digest{});
}

}  // namespace latcrypt::test
