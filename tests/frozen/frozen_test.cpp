// These files were written by an earlier build, and every later one must open them. Never replace one: add
// more.

#include <catch2/catch.hpp>
#include <numeric>

#include "latcrypt/latcrypt.hpp"

namespace latcrypt {
namespace {

using Catch::Contains;

constexpr std::string_view kMessage = "Frozen for every later release.\n";

FileSource frozen(const std::string& name) { return FileSource(LATCRYPT_SOURCE_DIR "/tests/frozen/" + name); }

SecretKey secret_key(const std::string& name) {
  FileSource in = frozen(name);
  constexpr std::string_view kPassphrase = "frozen";
  return SecretKey::load(in,
                         {.passphrase = [&] { return SecretBytes(kPassphrase.begin(), kPassphrase.end()); }});
}

std::string opened(Context& context, const SecretKey& key, Source&& in, const DecryptOptions& options = {}) {
  MemorySink out;
  decrypt(context, key, in, out, options);
  return std::string(text_of(out.bytes()));
}

}  // namespace

TEST_CASE("KP-ABE's frozen files open, and work with new ones") {
  Context context({.backend = GENERATE(BackendChoice::cpu, BackendChoice::reference)});
  const SecretKey user = secret_key("kpabe/user.key");
  CHECK(opened(context, user, frozen("kpabe/whole.lc")) == kMessage);
  CHECK(opened(context, user, frozen("kpabe/evaluated.lc")) == kMessage);
  CHECK(opened(context, user, frozen("kpabe/evaluated.lc"), {.trust_proxy = true}) == kMessage);

  FileSource plan = frozen("kpabe/policy.plan");
  FileSource whole = frozen("kpabe/whole.lc");
  MemorySink evaluated;
  kpabe::eval(context, Plan::load(plan), whole, evaluated);
  CHECK(opened(context, user, MemorySource(evaluated.bytes())) == kMessage);

  const SecretKey master = secret_key("kpabe/master.key");
  const Policy other = Policy::parse(master.public_key().schema(), "team = hr");
  CHECK(opened(context, kpabe::keygen(context, master, other), frozen("kpabe/whole.lc")) == kMessage);

  FileSource public_file = frozen("kpabe/org.pub");
  const PublicKey public_key = PublicKey::load(public_file);
  MemorySource message(bytes_of(kMessage));
  MemorySink fresh;
  kpabe::encrypt(context, public_key, {"team=legal", "urgent"}, message, fresh);
  CHECK(opened(context, user, MemorySource(fresh.bytes())) == kMessage);

  FileSource again = frozen("kpabe/whole.lc");
  CHECK_THAT(inspect(again, {.public_key = public_key}).text,
             Contains("team: hr") && Contains("urgent: yes"));
}

TEST_CASE("a KP-ABE file of 256 wires, in a smaller base and after a path of several nodes, opens") {
  Context context;
  CHECK(opened(context, secret_key("kpabe/wide.key"), frozen("kpabe/wide.lc")) == kMessage);
}

TEST_CASE("re-encryption's frozen files open, and work with new ones") {
  Context context({.backend = GENERATE(BackendChoice::cpu, BackendChoice::reference)});
  for (const std::string set : {"pre/flooded", "pre/compact", "pre/gsw"})
    CHECK(opened(context, secret_key(set + ".key"), frozen(set + ".lc")) == kMessage);

  const SecretKey recipient = secret_key("pre/compact.key");
  FileSource fresh = frozen("pre/compact-fresh.lc");
  MemorySink passed;
  pre::reencrypt(context, secret_key("pre/compact.rekey"), fresh, passed);
  CHECK(opened(context, recipient, MemorySource(passed.bytes())) == kMessage);

  FileSource public_file = frozen("pre/compact.pub");
  MemorySource message(bytes_of(kMessage));
  MemorySink direct;
  pre::encrypt(context, PublicKey::load(public_file), message, direct);
  CHECK(opened(context, recipient, MemorySource(direct.bytes())) == kMessage);
}

TEST_CASE("frozen polynomials open, and a frozen product keeps its bound on the noise") {
  Context context;
  FileSource counting_file = frozen("pre/compact.polynomials");
  SecretBytes expected(256);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(pre::decrypt(context, secret_key("pre/compact.key"),
                     pre::Polynomials::load(context, counting_file)) == expected);

  // (1 + x) (1 + x + x^2) = 1 + x^3, modulo 2.
  FileSource product_file = frozen("pre/gsw.polynomials");
  const pre::Polynomials product = pre::Polynomials::load(context, product_file);
  std::ranges::fill(expected, 0);
  expected[0] = 0b1001;
  CHECK(pre::decrypt(context, secret_key("pre/gsw.key"), product) == expected);
  CHECK_THROWS_WITH(pre::multiply(context, product, pre::multiply(context, product, product)),
                    Contains("too noisy"));
}

TEST_CASE("frozen polynomials open after a hop, as do new ones that take the same hop") {
  Context context;
  SecretBytes counting(512);
  std::iota(counting.begin(), counting.end(), 0);
  FileSource flooded_file = frozen("pre/flooded-next.polynomials");
  const pre::Polynomials flooded = pre::Polynomials::load(context, flooded_file);
  CHECK(flooded.hops() == 1);
  CHECK(pre::decrypt(context, secret_key("pre/flooded-next.key"), flooded) == counting);

  // The frozen sum is that of the bytes 0 to 255 and of 1 + x^3, so adding 1 + x^3 again leaves the bytes.
  FileSource sum_file = frozen("pre/gsw-next.polynomials");
  FileSource product_file = frozen("pre/gsw.polynomials");
  const pre::Polynomials sum = pre::Polynomials::load(context, sum_file);
  const pre::Polynomials product = pre::reencrypt(context, secret_key("pre/gsw-next.rekey"),
                                                  pre::Polynomials::load(context, product_file));
  counting.resize(256);
  CHECK(sum.hops() == 1);
  CHECK(pre::decrypt(context, secret_key("pre/gsw-next.key"), pre::add(context, sum, product)) == counting);

  // A hop leaves the two bounds on the noise unequal, so saving the sum shows whether each kept its place.
  MemorySink saved;
  sum.save(saved);
  const std::string_view text = text_of(saved.bytes());
  CHECK_THAT(std::string(text.substr(0, text.find('\n'))),
             Contains(R"({"bottom":2720864270,"magnitude":2049,"top":21551763})"));
}

}  // namespace latcrypt
