#include <algorithm>
#include <catch2/catch.hpp>
#include <list>

#include "api/pre/params.hpp"
#include "backend/algebra.hpp"
#include "backend/open.hpp"
#include "latcrypt/reason.hpp"
#include "support/authority.hpp"
#include "support/forgery.hpp"

namespace latcrypt {
namespace {

using Catch::Contains;
using pre::ParameterSet;
using pre::Polynomials;
using namespace latcrypt::test;

// The two parties have a re-encryption key in each direction. All keys but bo_ana have been saved and loaded.
struct Parties {
  explicit Parties(ParameterSet set)
      : ana(reloaded(pre::setup(context, set))),
        bo(reloaded(pre::setup(context, set))),
        ana_bo(loaded<SecretKey>(saved(pre::keygen(context, ana.secret_key, bo.public_key)))),
        bo_ana(pre::keygen(context, bo.secret_key, ana.public_key)) {}

  static KeyPair reloaded(const KeyPair& keys) {
    return {loaded<PublicKey>(saved(keys.public_key)), loaded<SecretKey>(saved(keys.secret_key))};
  }

  std::string encrypt(std::string_view plain, const EncryptOptions& options = {}) {
    return piped(plain,
                 [&](Source& in, Sink& out) { pre::encrypt(context, ana.public_key, in, out, options); });
  }
  std::string reencrypt(const SecretKey& key, std::string_view file) {
    return piped(file, [&](Source& in, Sink& out) { pre::reencrypt(context, key, in, out); });
  }
  std::string decrypt(const KeyPair& owner, std::string_view file) {
    return piped(file, [&](Source& in, Sink& out) { latcrypt::decrypt(context, owner.secret_key, in, out); });
  }

  Polynomials polynomials(std::string_view plain) {
    return pre::encrypt(context, ana.public_key, bytes_of(plain));
  }
  Polynomials load(std::string_view file) {
    MemorySource in(bytes_of(file));
    return Polynomials::load(context, in);
  }
  std::string decrypt(const KeyPair& owner, const Polynomials& in) {
    return std::string(text_of(pre::decrypt(context, owner.secret_key, in)));
  }

  std::vector<std::string> warnings;
  Context context{{.threads = 1, .log = [this](LogLevel level, std::string_view line) {
                     if (level == LogLevel::warning) warnings.emplace_back(line);
                   }}};
  KeyPair ana;
  KeyPair bo;
  SecretKey ana_bo;
  SecretKey bo_ana;
};

// Returns a Ring-GSW plaintext with these powers of x.
std::string powers(std::initializer_list<unsigned> exponents) {
  std::string plain(256, '\0');
  for (const unsigned exponent : exponents) plain = flipped(plain, exponent / 8, 1U << (exponent % 8));
  return plain;
}

std::string out_of_range(const std::string& file, const std::string& section) {
  return with_section(file, section, std::string(Parts(file).sections.at(section).size(), '\xff'));
}

// Adds 1 to each element of a section, which changes the noise but not the seed that the file carries.
std::string with_more_noise(const std::string& file, const std::string& section) {
  const Parts parts(file);
  const pre::Params& params = api::pre::read_params(parts.header["params"]);
  const auto backend = open_cpu(1);
  const Algebra algebra(*backend, params.ring());
  const Packing packing = section == "c0" ? params.c0_packing(256) : Packing(params.ring());
  const ByteView stored = bytes_of(parts.sections.at(section));
  Coeffs ones = algebra.embed(std::vector<std::int64_t>(params.rows(), 1), params.rows());
  Bytes changed(stored.size());
  if (params.family() == pre::Family::gsw) {
    pack(changed, algebra.unpack<Form::ntt>(stored, packing) + to_ntt(std::move(ones)), packing);
  } else {
    pack(changed, algebra.unpack<Form::coeff>(stored, packing) + ones, packing);
  }
  return with_section(file, section, std::string(text_of(changed)));
}

std::string without_mark(const std::string& file) {
  Parts parts(file);
  parts.header.erase("derived_coins");
  return parts.joined();
}

}  // namespace

TEST_CASE("a fresh file is checked exactly, and fails as a wrong MAC does") {
  Parties p(GENERATE(ParameterSet::flooded, ParameterSet::compact, ParameterSet::gsw));
  const std::string fresh = p.encrypt("memo");
  const auto complaint = [&](const std::string& file) {
    return complaint_of([&] { p.decrypt(p.ana, file); });
  };
  const std::string expected = complaint(with_field(fresh, "mac", Digest{}));
  CHECK_THAT(expected, Contains("forged"));
  for (const std::string section : {"c0", "c1"}) {
    const std::string crafted = with_more_noise(fresh, section);
    CHECK(complaint(crafted) == expected);
    // Claiming a hop evades the check, which also shows that the seed is intact.
    CHECK(p.decrypt(p.ana, with_field(crafted, "hops", 1)) == "memo");
  }
  CHECK(complaint(without_mark(fresh)) == expected);
  const std::string returned = p.reencrypt(p.bo_ana, p.reencrypt(p.ana_bo, fresh));
  CHECK(complaint(with_field(returned, "hops", 0)) == expected);
  CHECK_THAT(inspected(fresh).text, Contains("checkable: yes"));
  CHECK_THAT(inspected(returned).text, Contains("checkable: no"));
}

TEST_CASE("checked_only refuses an unmarked or re-encrypted file before the key is used") {
  Parties p(ParameterSet::compact);
  const auto open = [&](const SecretKey& key, const std::string& file) {
    return piped(file, [&](Source& in, Sink& out) {
      decrypt(p.context, key, DecryptSettings().checked_only(), in, out);
    });
  };
  const std::string fresh = p.encrypt("memo");
  CHECK(open(p.ana.secret_key, fresh) == "memo");
  CHECK(failure_of([&] { open(p.ana.secret_key, with_more_noise(fresh, "c1")); }) == Cause::damaged);

  // Any use of this key would fail as damage.
  const auto unusable = loaded<SecretKey>(with_section(saved(p.ana.secret_key), "secret", random_text(32)));
  CHECK(failure_of([&] { open(unusable, fresh); }) == Cause::damaged);
  for (const std::string& file :
       {without_mark(fresh), with_field(fresh, "derived_coins", false), with_field(fresh, "hops", 1),
        p.reencrypt(p.bo_ana, p.reencrypt(p.ana_bo, fresh))}) {
    try {
      open(unusable, file);
      FAIL("the file opened");
    } catch (const Error& error) {
      CHECK(error.cause() == Cause::request);
      CHECK(error.reason() == Reason::unchecked_ciphertext);
    }
  }
}

TEST_CASE("a file passes to the hop limit, and no further") {
  const auto [set, limit] = GENERATE(std::pair{ParameterSet::flooded, 56},
                                     std::pair{ParameterSet::compact, 480}, std::pair{ParameterSet::gsw, 16});
  Parties p(set);
  CHECK(p.warnings.empty() == (set == ParameterSet::flooded));
  const std::string plain = random_text(70000);
  const std::string first = p.encrypt(plain, {.compress = true});
  std::string file = first;
  for (int hop = 0; hop < limit; ++hop) {
    file = p.reencrypt(hop % 2 == 0 ? p.ana_bo : p.bo_ana, file);
    REQUIRE((p.decrypt(hop % 2 == 0 ? p.bo : p.ana, file) == plain));
  }
  CHECK((Parts(file).payload == Parts(first).payload));
  CHECK_THAT(inspected(file).text, Contains("hops: " + std::to_string(limit)) && Contains("hops_left: 0"));
  const auto one_more = [&] { p.reencrypt(p.ana_bo, file); };
  CHECK(failure_of(one_more) == Cause::request);
  CHECK_THAT(complaint_of(one_more), Contains("hop limit of " + std::to_string(limit)));
}

TEST_CASE("damage and forgery are found in re-encryption's files") {
  Parties p(ParameterSet::compact);
  const std::string fresh = p.encrypt("memo");
  const std::string passed = p.reencrypt(p.ana_bo, fresh);
  const auto opening = [&](const KeyPair& owner, const std::string& file) {
    return failure_of([&] { p.decrypt(owner, file); });
  };
  check_damage_is_found(passed, [&](const std::string& file) { p.decrypt(p.bo, file); });
  check_damage_is_found(saved(p.ana_bo), loaded<SecretKey>);
  check_damage_is_found(saved(p.ana.secret_key), loaded<SecretKey>);
  check_damage_is_found(saved(p.ana.public_key), loaded<PublicKey>);

  CHECK(opening(p.ana, passed) == Cause::denied);
  CHECK(opening(p.ana, with_field(passed, "fingerprint", p.ana.public_key.fingerprint())) == Cause::damaged);
  CHECK(opening(p.bo, with_field(passed, "hops", 481)) == Cause::damaged);
  CHECK(opening(p.bo, with_field(passed, "compression", "zstd")) == Cause::damaged);
  CHECK(opening(p.bo, with_field(passed, "note", "added")) == Cause::damaged);
  CHECK(opening(p.bo, out_of_range(passed, "c0")) == Cause::damaged);
  CHECK(opening(p.bo, with_section(passed, "c1", Parts(fresh).sections.at("c1"))) == Cause::damaged);

  file::Value weaker = Parts(fresh).header["params"];
  weaker.set("n", 512);
  CHECK(failure_of([&] { loaded<PublicKey>(with_field(saved(p.ana.public_key), "params", weaker)); }) ==
        Cause::damaged);
  CHECK(failure_of([&] {
          loaded<SecretKey>(with_field(saved(p.ana_bo), "recipient", p.ana.public_key.fingerprint()));
        }) == Cause::damaged);
  const auto swapped = loaded<SecretKey>(with_section(saved(p.ana.secret_key), "secret", random_text(32)));
  CHECK(failure_of([&] { pre::keygen(p.context, swapped, p.bo.public_key); }) == Cause::damaged);
}

TEST_CASE("one bad file in a batch spoils no other") {
  Parties p(GENERATE(ParameterSet::flooded, ParameterSet::gsw));
  const bool spoiled = GENERATE(false, true);
  std::vector<std::string> files;
  for (std::size_t i = 0; i < 4; ++i) files.push_back(p.encrypt(random_text(i), {.armor = i == 2}));
  if (spoiled) files[1] = out_of_range(files[1], "c1");

  pre::Reencryptor queue(p.context, p.ana_bo);
  CHECK(queue.batch_size() >= 16);
  std::list<MemorySource> sources;
  for (const std::string& file : files) queue.push(sources.emplace_back(bytes_of(file)));
  const std::string foreign = p.reencrypt(p.ana_bo, files[0]);
  CHECK(failure_of([&] { queue.push(sources.emplace_back(bytes_of(foreign))); }) == Cause::denied);

  const auto pop = [&] { return written_by([&](Sink& out) { queue.pop(out); }); };
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (spoiled && i == 1) {
      CHECK(failure_of(pop) == Cause::damaged);
    } else {
      CHECK(p.decrypt(p.bo, pop()) == random_text(i));
    }
  }
  CHECK(failure_of(pop) == Cause::request);
}

TEST_CASE("whole polynomials are encrypted, stored and re-encrypted") {
  Parties p(GENERATE(ParameterSet::flooded, ParameterSet::compact, ParameterSet::gsw));
  const std::string plain = random_text(3 * pre::plaintext_bytes(p.ana.public_key));
  const std::string stored = saved(p.polynomials(plain));
  const Polynomials passed = p.load(saved(pre::reencrypt(p.context, p.ana_bo, p.load(stored))));
  CHECK(passed.size() == 3);
  CHECK(passed.hops() == 1);
  CHECK((p.decrypt(p.bo, passed) == plain));
  CHECK_THAT(inspected(stored).text, Contains("polynomials: 3"));

  CHECK(failure_of([&] { p.decrypt(p.ana, passed); }) == Cause::denied);
  CHECK(failure_of([&] { pre::reencrypt(p.context, p.ana_bo, passed); }) == Cause::denied);
  CHECK(failure_of([&] { p.polynomials(plain + "x"); }) == Cause::request);
  CHECK(failure_of([&] { p.polynomials(""); }) == Cause::request);
  CHECK(failure_of([&] { p.decrypt(p.ana, stored); }) == Cause::request);
  CHECK(failure_of([&] { p.load(p.encrypt("memo")); }) == Cause::request);
  CHECK(failure_of([&] { p.load(with_field(stored, "polynomials", 1 << 30)); }) == Cause::damaged);
  CHECK(failure_of([&] { p.load(with_field(stored, "polynomials", 2)); }) == Cause::damaged);
}

TEST_CASE("Ring-GSW adds and multiplies, and re-encrypts the result") {
  Parties p(ParameterSet::gsw);
  const Polynomials a = p.polynomials(powers({0, 1}) + powers({2047}));
  const Polynomials b = p.polynomials(powers({1, 2}) + powers({3}));
  const Polynomials result = pre::add(p.context, pre::multiply(p.context, a, b), a);
  const std::string expected = powers({0, 3}) + powers({2, 2047});
  CHECK(p.decrypt(p.ana, result) == expected);
  const Polynomials passed = pre::reencrypt(p.context, p.ana_bo, result);
  CHECK(p.decrypt(p.bo, passed) == expected);

  // It is a whole ciphertext still, so the recipient computes on.
  const Polynomials own = pre::encrypt(p.context, p.bo.public_key, bytes_of(powers({1}) + powers({1})));
  CHECK(p.decrypt(p.bo, pre::multiply(p.context, own, passed)) == powers({1, 4}) + powers({0, 3}));

  CHECK(failure_of([&] { pre::add(p.context, a, own); }) == Cause::denied);
  CHECK(failure_of([&] { pre::add(p.context, a, p.polynomials(powers({}))); }) == Cause::request);
  Parties bv(ParameterSet::compact);
  const Polynomials other = bv.polynomials(powers({}));
  CHECK(failure_of([&] { pre::multiply(p.context, other, other); }) == Cause::request);
}

TEST_CASE("Ring-GSW refuses a result before it would decrypt wrongly") {
  Parties p(ParameterSet::gsw);
  // This has an odd number of ones, so its square is not zero, and its integer coefficients grow nearly as
  // fast as any.
  const std::string dense = flipped(std::string(256, '\xff'), 0);
  const std::string one = powers({0});
  Polynomials power = p.polynomials(dense);
  int squarings = 0;
  while (!failure_of([&] { power = p.load(saved(pre::multiply(p.context, power, power))); })) {
    REQUIRE(p.decrypt(p.ana, power) == one);
    REQUIRE(++squarings < 10);
  }
  CHECK(squarings == 2);
  CHECK_THAT(complaint_of([&] { pre::multiply(p.context, power, power); }), Contains("too noisy"));
}

}  // namespace latcrypt
