#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch.hpp>

#include "core/batch_statement.hpp"
#include "support/authority.hpp"
#include "support/forgery.hpp"

namespace latcrypt {
namespace {

using Catch::Contains;
using file::Value;
using namespace latcrypt::test;

/// This fixture runs the public API on strings.
struct Verbs {
  std::string sign(const SecretKey& key, std::string_view message) {
    return piped(message, [&](Source& in, Sink& out) { gpv::sign(context, key, in, out); });
  }
  void verify(const PublicKey& key, std::string_view message, std::string_view signature) {
    MemorySource message_in(bytes_of(message));
    MemorySource signature_in(bytes_of(signature));
    gpv::verify(context, key, message_in, signature_in);
  }
  std::string to_identities(const PublicKey& key, const std::vector<std::string>& identities) {
    return piped("memo", [&](Source& in, Sink& out) { ibe::encrypt(context, key, identities, in, out); });
  }
  std::string to_policy(const PublicKey& key, std::string_view text) {
    const Policy policy = Policy::parse(key.schema(), text);
    return piped("memo", [&](Source& in, Sink& out) { cpabe::encrypt(context, key, policy, in, out); });
  }
  std::string open(const SecretKey& key, std::string_view file) {
    return piped(file, [&](Source& in, Sink& out) { decrypt(context, key, in, out); });
  }
  std::optional<Cause> refusal(const SecretKey& key, std::string_view file) {
    return failure_of([&] { open(key, file); });
  }

  /// The file must have two slots, of which the key opens the first.
  void check_forgeries_fail(const SecretKey& key, const std::string& file) {
    check_damage_is_found(file, [&](const std::string& changed) { open(key, changed); });
    const auto complaint = [&](const std::string& forged) {
      return complaint_of([&] { open(key, forged); });
    };
    const std::string expected = complaint(with_field(file, "mac", Digest{}));
    CHECK_THAT(expected, Contains("forged"));
    CHECK(complaint(with_field(file, "note", "unknown")) == expected);
    CHECK(complaint(with_field(file, "fingerprint", Digest{})) == expected);
    for (const std::string name : {"slots-0", "slots-1"}) {
      const std::string slot = Parts(file).sections.at(name);
      for (const std::size_t at : {std::size_t{0}, slot.size() / 2, slot.size() - 5}) {
        CHECK(complaint(with_section(file, name, std::string(slot).replace(at, 5, 5, '\0'))) == expected);
      }
    }
  }

  Context context;
};

TEST_CASE_METHOD(Verbs, "a signature is small, salted, and good for its own message and key only") {
  const KeyPair ana = gpv::setup(context);
  const KeyPair bo = gpv::setup(context);
  const auto outcome = [&](const KeyPair& keys, std::string_view message, const std::string& signature) {
    return failure_of([&] { verify(keys.public_key, message, signature); });
  };
  for (const std::size_t size : {0U, 1U, 32768U, 100000U}) {
    const std::string message = random_text(size);
    const std::string signature = sign(ana.secret_key, message);
    CHECK(signature.size() < 12000);
    CHECK_FALSE(outcome(ana, message, signature));
    CHECK(outcome(ana, message + '\0', signature) == Cause::damaged);
    CHECK(outcome(bo, message, signature) == Cause::denied);
    CHECK(outcome(bo, message, with_field(signature, "fingerprint", bo.public_key.fingerprint())) ==
          Cause::damaged);
    CHECK(inspected(signature).text != inspected(sign(ana.secret_key, message)).text);
  }

  const std::string signature = sign(ana.secret_key, "memo");
  check_damage_is_found(signature, [&](const std::string& file) { verify(ana.public_key, "memo", file); });
  const std::string content = Parts(signature).sections.at("signature");
  for (const std::string& forged :
       {with_section(signature, "signature", flipped(content, 0)),
        with_section(signature, "signature", flipped(content, content.size() - 1)),
        with_field(signature, "note", "unknown"), with_field(signature, "authority", Digest{}),
        with_field(signature, "params", Value(Parts(signature).header["params"]).set("width", 1 << 22))}) {
    CHECK(outcome(ana, "memo", forged) == Cause::damaged);
  }
  check_damage_is_found(saved(ana.secret_key), loaded<SecretKey>);
}

TEST_CASE_METHOD(Verbs, "a prepared signature serves once, in its own process") {
  static_assert(!std::is_copy_constructible_v<gpv::Prepared>);
  const KeyPair ana = gpv::setup(context);
  std::vector<gpv::Prepared> ready = gpv::prepare(context, ana.secret_key, 3);
  const auto use = [&](std::size_t i) {
    return piped("memo", [&](Source& in, Sink& out) { gpv::sign(context, std::move(ready[i]), in, out); });
  };
  const pid_t child = fork();
  if (child == 0) _exit(failure_of([&] { use(0); }) == Cause::request ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);

  for (std::size_t i = 0; i < ready.size(); ++i) {
    CHECK_NOTHROW(verify(ana.public_key, "memo", use(i)));
    CHECK(failure_of([&] { use(i); }) == Cause::request);
  }
}

TEST_CASE_METHOD(Verbs, "no way to sign a file gives a batch's endorsement") {
  const KeyPair ana = gpv::setup(context);
  const std::string statement = "latcrypt pubsub batch\n" + random_text(32);
  CHECK(failure_of([&] { sign(ana.secret_key, statement); }) == Cause::request);
  CHECK_THAT(complaint_of([&] { sign(ana.secret_key, statement); }),
             Contains("endorse") && Contains("add a byte"));
  CHECK(failure_of([&] {
          piped(statement, [&](Source& in, Sink& out) {
            gpv::sign(context, std::move(gpv::prepare(context, ana.secret_key, 1).front()), in, out);
          });
        }) == Cause::request);

  // A pipe may deliver the message in any pieces.
  struct BytewiseSource final : Source {
    explicit BytewiseSource(const std::string& text) : whole(bytes_of(text)) {}
    std::size_t read(ByteSpan buffer) override { return whole.read(buffer.first(1)); }
    MemorySource whole;
  } trickle(statement);
  MemorySink unwritten;
  CHECK(failure_of([&] { gpv::sign(context, ana.secret_key, trickle, unwritten); }) == Cause::request);
  CHECK(unwritten.bytes().empty());

  for (const std::string& similar : {statement + '\n', statement.substr(0, 53), flipped(statement, 21)})
    CHECK_NOTHROW(verify(ana.public_key, similar, sign(ana.secret_key, similar)));
  // Subscribers verify an endorsement as they would a file's signature.
  const Bytes endorsement = api::sign_batch_statement(context, ana.secret_key, bytes_of(statement));
  CHECK_NOTHROW(verify(ana.public_key, statement, text_of(endorsement)));
}

TEST_CASE_METHOD(Verbs, "a queue signs its messages in order, and one that is refused spoils no other") {
  const KeyPair ana = gpv::setup(context);
  gpv::BatchSigner queue(context, ana.secret_key);
  const auto push = [&](const std::string& message) {
    MemorySource in(bytes_of(message));
    queue.push(in);
  };
  const auto pop = [&] { return written_by([&](Sink& out) { queue.pop(out); }); };
  push("one");
  CHECK(failure_of([&] { push("latcrypt pubsub batch\n" + random_text(32)); }) == Cause::request);
  push("two");
  CHECK_NOTHROW(verify(ana.public_key, "one", pop()));
  push("three");
  CHECK_NOTHROW(verify(ana.public_key, "two", pop()));
  CHECK_NOTHROW(verify(ana.public_key, "three", pop()));
  CHECK(failure_of(pop) == Cause::request);
}

TEST_CASE_METHOD(Verbs, "spellings of one identity have one key, and other texts are refused") {
  const KeyPair org = ibe::setup(context);
  const auto key = [&](const std::string& identity) {
    return saved(ibe::keygen(context, org.secret_key, identity));
  };
  CHECK((key("Ana@Example.org ") == key("ana@example.org")));
  CHECK((key("\xEF\xBB\xBF\u00A0ana\r\n") == key("ana")));
  CHECK((key("zo\u00EB") == key("ZOe\u0308")));
  CHECK((key("J\u030C") == key("\u01F0")));
  CHECK((key("zo\u00EB") != key("zoe")));
  for (const std::string& bad : {std::string(), std::string(" "), std::string("a\nb"), std::string("\x1B[2J"),
                                 std::string("\xFF"), std::string(1025, 'a')}) {
    CHECK(failure_of([&] { key(bad); }) == Cause::request);
    CHECK(failure_of([&] { to_identities(org.public_key, {"ana", bad}); }) == Cause::request);
  }
  CHECK(failure_of([&] { to_identities(org.public_key, {}); }) == Cause::request);
  CHECK_THAT(inspected(to_identities(org.public_key, {"Ana", "bo", " ana"})).text,
             Contains("identities: ana, bo\n"));
}

TEST_CASE_METHOD(Verbs, "a file for several identities opens for those, and only unchanged") {
  const KeyPair org = ibe::setup(context);
  const std::string file = to_identities(org.public_key, {"ana", "bo"});
  const auto key = [&](const std::string& identity) {
    return ibe::keygen(context, org.secret_key, identity);
  };
  CHECK(open(key("bo"), file) == "memo");
  CHECK(refusal(key("cy"), file) == Cause::denied);
  CHECK(refusal(ibe::keygen(context, ibe::setup(context).secret_key, "ana"), file) == Cause::authority);
  CHECK(refusal(org.secret_key, file) == Cause::request);

  const SecretKey ana = key("ana");
  check_forgeries_fail(ana, file);
  CHECK(refusal(key("cy"), with_section(file, "identities", "ana\ncy\n")) == Cause::damaged);
  for (const char* identities : {"ana\ncy\n", "ana\n", "ana\nbo", "ana\n\n", "ana\n\x1B\n", "bo\nana\n"}) {
    CHECK(refusal(ana, with_section(file, "identities", identities)) == Cause::damaged);
  }
  check_damage_is_found(saved(ana), loaded<SecretKey>);
}

TEST_CASE_METHOD(Verbs, "slots past those that fit in memory, or one to a section, open too") {
  const KeyPair org = ibe::setup(context);
  std::vector<std::string> identities(4097);
  for (std::size_t i = 0; i < identities.size(); ++i) identities[i] = std::to_string(i);
  CHECK_THAT(complaint_of([&] { to_identities(org.public_key, identities); }), Contains("4,096"));

  identities.resize(601);
  const std::string file = to_identities(org.public_key, identities);
  for (const char* identity : {"1", "599", "600"}) {
    CHECK(open(ibe::keygen(context, org.secret_key, identity), file) == "memo");
  }
}

TEST_CASE_METHOD(Verbs, "random policies open for exactly the attribute values that satisfy them") {
  const KeyPair org = cpabe::setup(context, Schema::parse(R"({"attributes": [
      {"name": "staff", "type": "bool"}, {"name": "level", "type": "number", "min": 0, "max": 5}]})"));
  std::vector<SecretKey> keys;
  keys.reserve(12);
  for (int x = 0; x < 12; ++x) {
    keys.push_back(cpabe::keygen(context, org.secret_key,
                                 {"staff=" + std::to_string(x / 6), "level=" + std::to_string(x % 6)}));
  }
  // Every policy is some set of the 12 records.
  for (std::uint64_t trial = 0; trial < 20; ++trial) {
    const Seed coins = seed(trial);
    const auto admits = [&](std::size_t x) { return coins.bytes[x] % 2 == 1 || x == trial % 12; };
    std::string text;
    for (std::size_t x = 0; x < keys.size(); ++x) {
      if (admits(x))
        text += std::string(text.empty() ? "" : " or ") + (x < 6 ? "not " : "") +
                "staff and level = " + std::to_string(x % 6);
    }
    const std::string file = to_policy(org.public_key, text);
    for (std::size_t x = 0; x < keys.size(); ++x) {
      CAPTURE(text, x);
      CHECK((admits(x) ? open(keys[x], file) == "memo" : refusal(keys[x], file) == Cause::denied));
    }
  }
}

TEST_CASE_METHOD(Verbs, "neither a file's clauses nor a key's attributes can be rewritten") {
  const KeyPair org = cpabe::setup(context, Schema::of_bools({"a", "b"}));
  const std::string file = to_policy(org.public_key, "not a and b or a and not b");
  const SecretKey only_b = cpabe::keygen(context, org.secret_key, {"b"});
  const SecretKey both = cpabe::keygen(context, org.secret_key, {"a", "b"});
  check_forgeries_fail(only_b, file);

  using namespace std::string_literals;
  REQUIRE(Parts(file).sections.at("clauses") == "\0\1\1\0"s);
  CHECK(refusal(both, with_section(file, "clauses", "\0\1\1\1"s)) == Cause::damaged);
  for (const std::string& clauses : {"\0\1\1\1"s, "\0\1"s, "\0\1\1"s, "\0\1\1\3"s, "\0\1\1\2"s, ""s}) {
    CHECK(refusal(only_b, with_section(file, "clauses", clauses)) == Cause::damaged);
  }
  const std::string claimed =
      with_section(saved(both), "attributes", Parts(saved(only_b)).sections.at("attributes"));
  CHECK(refusal(loaded<SecretKey>(claimed), file) == Cause::damaged);

  const std::string key = saved(org.public_key);
  const std::string renamed = replaced(Parts(key).sections.at("schema"), "\"b\"", "\"z\"");
  CHECK(failure_of([&] { loaded<PublicKey>(with_section(key, "schema", renamed)); }) == Cause::damaged);
  for (const auto& [name, value] : {std::pair("bits", 3), {"bits", 0}, {"n", 1024}, {"base_bits", 11}}) {
    const Value params = Value(Parts(key).header["params"]).set(name, value);
    CHECK(failure_of([&] { loaded<PublicKey>(with_field(key, "params", params)); }) == Cause::damaged);
    CHECK(failure_of([&] { inspected(with_field(file, "params", params)); }) == Cause::damaged);
  }
}

}  // namespace
}  // namespace latcrypt
