#include <catch2/catch.hpp>

#include "bgg_files/ciphertext.hpp"
#include "bgg_files/keys.hpp"
#include "support/authority.hpp"
#include "support/forgery.hpp"

namespace latcrypt {
namespace {

using Catch::Contains;
using file::Value;
using namespace latcrypt::test;

// Clears one bit of a section, which keeps every residue in its range.
std::string lowered(const std::string& whole, const std::string& name, unsigned percent) {
  Parts parts(whole);
  std::string& content = parts.sections.at(name);
  char& byte = content.at(content.find_first_not_of('\0', content.size() * percent / 100));
  byte = static_cast<char>(byte & (byte - 1));
  return parts.joined();
}

// The policy reads the first of two wires only, so the second is off its path.
struct Files : Authority {
  Files() : Authority(Schema::of_bools({"a", "b", "c", "d", "e"})) {}

  SecretKey user = key("a");
  Plan fixed = plan("a");
  std::string whole = encrypt({"a"}, "memo");
  std::string small = eval(fixed, whole);
};

Files& files() {
  static Files files;
  return files;
}

}  // namespace

TEST_CASE("a changed or cut ciphertext is damaged, wherever the spot") {
  Files& org = files();
  check_damage_is_found(org.whole, [&](const std::string& file) { org.decrypt(org.user, file); });
  for (const bool trust : {false, true}) {
    check_damage_is_found(
        org.small, [&](const std::string& file) { org.decrypt(org.user, file, {.trust_proxy = trust}); });
  }
  CHECK(failure_of([&] { org.eval(org.fixed, flipped(org.whole, org.whole.size() / 2)); }) == Cause::damaged);
}

TEST_CASE("a changed or cut key or plan is damaged, wherever the spot") {
  Files& org = files();
  check_damage_is_found(saved(org.keys.public_key), loaded<PublicKey>);
  check_damage_is_found(saved(org.keys.secret_key), loaded<SecretKey>);
  check_damage_is_found(saved(org.user), loaded<SecretKey>);
  check_damage_is_found(saved(org.fixed), loaded<Plan>);
}

TEST_CASE("a forged lattice section and a forged MAC give one and the same error") {
  Files& org = files();
  const std::string complaint =
      complaint_of([&] { org.decrypt(org.user, with_field(org.whole, "mac", Digest{})); });
  CHECK_THAT(complaint, Contains("forged"));
  for (const std::string& file : {org.whole, org.small}) {
    REQUIRE((Parts(file).joined() == file));
    for (const char* section : {"head", "body"}) {
      for (unsigned percent = 0; percent < 100; percent += 3) {
        CAPTURE(section, percent);
        REQUIRE(complaint_of([&] { org.decrypt(org.user, lowered(file, section, percent)); }) == complaint);
      }
    }
  }
}

TEST_CASE("a wire off the policy's path cannot be changed before eval") {
  Files& org = files();
  const std::string forged = org.eval(org.fixed, lowered(org.whole, "body", 75));
  CHECK((Parts(forged).sections == Parts(org.small).sections));
  CHECK(org.refusal(org.user, forged) == Cause::damaged);
  CHECK(org.refusal(org.user, forged, {.trust_proxy = true}) == Cause::damaged);
}

TEST_CASE("an evaluated file cannot borrow the digest of one with other attributes") {
  Files& org = files();
  api::Engine& engine = org.context.engine();
  const Digest signed_digest = Parts(org.small).header["digest"].digest();

  // The forger makes an honest ciphertext of its own, and so knows the seed under which to claim a digest.
  const auto& key = dynamic_cast<const bgg::files::Public&>(org.keys.public_key.state());
  const Seed own = seed(1);
  auto [lattice, body_hash] =
      bgg::encrypt_and_hash(key.on(engine.backend({}))->key, key.authority(), {15, 8}, own);
  keypolicy::Encapsulation made = bgg::files::draft_whole(key.label, own, std::move(lattice), body_hash);
  const auto claiming = [&](const Digest& digest) {
    made.draft.writer.header().erase("mac");
    const std::string whole = piped("memo", [&](Source& in, Sink& out) {
      api::write_ciphertext(engine, bgg::files::keys_of(own, digest, false), made.draft.writer, in, out, {});
    });
    return with_field(org.eval(org.fixed, whole), "digest", digest);
  };

  CHECK(org.decrypt(org.user, claiming(made.name)) == "memo");
  CHECK(org.refusal(org.user, claiming(signed_digest)) == Cause::damaged);
  // A reader that trusts the proxy takes its word for the attributes.
  CHECK(org.decrypt(org.user, claiming(signed_digest), {.trust_proxy = true}) == "memo");
}

TEST_CASE("a trusting reader still checks the head exactly, and the size of the noise") {
  Files& org = files();
  for (const std::string& forged : {lowered(org.small, "head", 0), lowered(org.small, "head", 99),
                                    lowered(org.small, "body", 50), lowered(org.whole, "body", 0)}) {
    CHECK(org.refusal(org.user, forged, {.trust_proxy = true}) == Cause::damaged);
  }
}

TEST_CASE("no header field can be forged, added or dropped") {
  Files& org = files();
  for (const auto& [file, trust] : {std::pair(org.whole, false), {org.small, false}, {org.small, true}}) {
    const auto refusal = [&, trust = trust](const std::string& forged) {
      return org.refusal(org.user, forged, {.trust_proxy = trust});
    };
    const bool evaluated = file == org.small;
    CHECK(refusal(with_field(file, "kind", evaluated ? "ciphertext" : "evaluated-ciphertext")) ==
          Cause::damaged);
    CHECK(refusal(with_field(file, "compression", "zstd")) == Cause::damaged);
    CHECK(refusal(with_field(file, "fingerprint", Digest{})) == Cause::damaged);
    CHECK(refusal(with_field(file, "digest", Digest{})) == Cause::damaged);
    CHECK(refusal(with_field(file, "policy_id", Digest{})) == (evaluated ? Cause::denied : Cause::damaged));
    CHECK(refusal(with_field(file, "note", "unknown")) == Cause::damaged);
    for (const char* wires : {"88", "c0", "8", "800", "8G"})
      CHECK(refusal(with_field(file, "wires", wires)) == Cause::damaged);
    CHECK(refusal(with_field(file, "wires", "00")) == Cause::denied);

    const Parts parts(file);
    for (const Value& field : parts.header.fields()) {
      if (field.name() == "sections") continue;
      Parts fewer = parts;
      fewer.header.erase(field.name());
      CHECK(refusal(fewer.joined()));
    }
  }
}

TEST_CASE("the payload of one ciphertext does not open under the header of another") {
  Files& org = files();
  Parts parts(org.whole);
  parts.payload = Parts(org.encrypt({"a"}, "memo")).payload;
  CHECK(org.refusal(org.user, parts.joined()) == Cause::damaged);
}

TEST_CASE("a key that was edited by hand is damaged, even with good checksums") {
  Files& org = files();
  const std::string key = saved(org.keys.public_key);
  const Parts parts(key);
  const std::string renamed = replaced(parts.sections.at("schema"), "\"e\"", "\"z\"");
  for (const std::string& edited :
       {with_section(key, "schema", renamed),
        with_section(key, "public", flipped(parts.sections.at("public"), 40)),
        with_field(key, "authority", Digest{}), with_field(key, "fingerprint", Digest{})}) {
    CHECK(failure_of([&] { loaded<PublicKey>(edited); }) == Cause::damaged);
  }
  CHECK_FALSE(failure_of([&] { loaded<PublicKey>(with_field(key, "note", "unknown")); }));
  CHECK_THAT(complaint_of([&] { loaded<PublicKey>(with_field(key, "scheme", "future")); }),
             Contains("newer"));
  CHECK_THAT(complaint_of([&] { loaded<PublicKey>(with_field(key, "kind", "future")); }), Contains("newer"));
}

TEST_CASE("a key with a wider policy written into it opens nothing more") {
  Files& org = files();
  const Parts wide(saved(org.key("a or b")));
  Parts forged = wide;
  forged.sections.at("secret") = Parts(saved(org.user)).sections.at("secret");
  const std::string file = org.encrypt({"b"}, "memo");
  CHECK(org.decrypt(loaded<SecretKey>(wide.joined()), file) == "memo");
  CHECK(failure_of([&] { org.decrypt(loaded<SecretKey>(forged.joined()), file); }) == Cause::damaged);
}

TEST_CASE("parameters are checked, not believed") {
  Files& org = files();
  const Value params = Parts(org.whole).header["params"];
  const Value three_primes = Value::list({1073692673, 1073668097, 1073651713});
  const std::vector<std::pair<std::string, Value>> edits = {{"n", 1024},
                                                            {"n", 2047},
                                                            {"primes", three_primes},
                                                            {"primes", Value::list({12289})},
                                                            {"primes", Value::list()},
                                                            {"wires", 0},
                                                            {"wires", 1 << 30},
                                                            {"base_bits", 0},
                                                            {"base_bits", 20},
                                                            {"log_q", 20},
                                                            {"security_bits", 256}};
  for (const auto& [name, value] : edits) {
    CAPTURE(name, value.canonical());
    const Value edited = Value(params).set(name, value);
    for (const std::string& file : {org.whole, saved(org.fixed), saved(org.keys.public_key)}) {
      CHECK(failure_of([&] { inspected(with_field(file, "params", edited)); }) == Cause::damaged);
    }
    CHECK(org.refusal(org.user, with_field(org.whole, "params", edited)) == Cause::damaged);
  }
}

}  // namespace latcrypt
