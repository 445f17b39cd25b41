// A virtual machine that is resumed twice from one snapshot draws the same random bytes twice. These tests
// repeat the system's generator in that way, and check that different requests still get unrelated samples.

#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <list>
#include <optional>

#include "backend/open.hpp"
#include "core/batch_statement.hpp"
#include "gpv/params.hpp"
#include "lattice/short_vector.hpp"
#include "pre/packed.hpp"
#include "support/authority.hpp"
#include "support/covariance.hpp"
#include "support/parts.hpp"

namespace {

/// While this has a value, each call of getentropy() reads the next stream of its family.
std::optional<latcrypt::Stream> replayed_entropy;

}  // namespace

// This definition takes the place of the C library's in the whole test program.
int getentropy(void* buffer, std::size_t length) {
  if (!replayed_entropy) return getrandom(buffer, length, 0) == static_cast<ssize_t>(length) ? 0 : -1;
  replayed_entropy->fill({static_cast<std::uint8_t*>(buffer), length});
  ++replayed_entropy->index;
  return 0;
}

namespace latcrypt {
namespace {

using namespace latcrypt::test;

struct Snapshot {
  Snapshot() = default;
  Snapshot(const Snapshot&) = delete;
  ~Snapshot() { replayed_entropy.reset(); }

  /// Runs `action` with the same random bytes every time.
  template <class Action>
  static auto resumed(const Action& action) {
    replayed_entropy = Stream{seed(1)};
    auto result = action();
    replayed_entropy.reset();
    return result;
  }

  /// The last elements of two preimages from one perturbation lie some 300 times closer than this requires.
  static void check_signatures_unrelated(const std::string& one, const std::string& other) {
    const gpv::Params& params = gpv::Params::standard();
    const auto last_element = [&](const std::string& file) {
      const std::string vector = Parts(file).sections.at("signature").substr(0, params.vector_bytes());
      const std::vector<std::int64_t> y = lattice::unpack_signed(bytes_of(vector), params.field_bits());
      return Secret<std::int64_t>(y.data() + y.size() - params.gadget.ring().n(), y.data() + y.size());
    };
    Secret<std::int64_t> difference = last_element(one);
    const Secret<std::int64_t> subtracted = last_element(other);
    for (std::size_t i = 0; i < difference.size(); ++i) difference[i] -= subtracted[i];
    CHECK(root_mean_square(difference) > 1.2 * params.widths.preimage);
  }

  /// Returns the elements of a key file's secret.
  [[nodiscard]] Ntt secret_elements(const std::string& file) const {
    const Parts parts(file);
    const file::Value& params = parts.header["params"];
    std::vector<std::uint32_t> primes;
    for (const file::Value& prime : params["primes"].items())
      primes.push_back(static_cast<std::uint32_t>(prime.number(0, UINT32_MAX)));
    const Algebra algebra(*backend, Ring::get(params["n"].number(0, SIZE_MAX), primes));
    return algebra.unpack<Form::ntt>(bytes_of(parts.sections.at("secret")));
  }

  /// Independent samples differ by about 1.4 times their width, in every element.
  void check_keys_unrelated(const std::string& one, const std::string& other) const {
    const Coeffs a = to_coeff(secret_elements(one));
    const Coeffs difference = to_coeff(secret_elements(other)) - a;
    for (std::size_t i = 0; i < a.size(); ++i) {
      CAPTURE(i);
      CHECK(root_mean_square(lift(difference[i])) > 1.2 * root_mean_square(lift(a[i])));
    }
  }

  /// Two outputs with one flood would have phases that differ by 0 or q/2, but for a noise below q / 2^60.
  void check_floods_unrelated(const SecretKey& recipient, const std::string& one, const std::string& other) {
    const pre::Params& params = pre::Params::flooded();
    const pre::DecryptionKey key(*backend, params,
                                 Seed::from(bytes_of(Parts(saved(recipient)).sections.at("secret"))));
    const auto phase_of = [&](const std::string& file) {
      const Parts parts(file);
      const pre::PackedBuffer in(*backend, params, 1,
                                 parts.header.has("polynomials") ? params.ring().n() : 256);
      std::ranges::copy(bytes_of(parts.sections.at("c0")), in.c0.begin());
      std::ranges::copy(bytes_of(parts.sections.at("c1")), in.c1.begin());
      return pre::phase(key, in);
    };
    const Secret<std::uint64_t> rounded = round_to(1U << 20U, phase_of(one) - phase_of(other), 256);
    CHECK(std::ranges::count_if(rounded, [](std::uint64_t x) { return x % (1U << 19U) == 0; }) < 10);
  }

  Context context{{.threads = 1, .log = [](LogLevel, std::string_view) {}}};
  std::unique_ptr<Backend> backend = open_cpu(1);
};

TEST_CASE_METHOD(Snapshot, "repeated randomness: signatures of different messages are unrelated") {
  const SecretKey key = gpv::setup(context).secret_key;
  const auto check = [](const auto& sign) {
    const auto signature = [&](char letter) {
      return resumed([&] { return sign(std::string(32, letter)); });
    };
    REQUIRE((signature('a') == signature('a')));
    check_signatures_unrelated(signature('a'), signature('b'));
  };
  check([&](const std::string& message) {
    return piped(message, [&](Source& in, Sink& out) { gpv::sign(context, key, in, out); });
  });
  check([&](const std::string& message) {
    gpv::BatchSigner queue(context, key);
    return piped(message, [&](Source& in, Sink& out) { queue.push(in), queue.pop(out); });
  });
  check([&](const std::string& hash) {
    const std::string statement = std::string(api::kBatchStatementPrefix) + hash;
    return std::string(text_of(api::sign_batch_statement(context, key, bytes_of(statement))));
  });
}

TEST_CASE_METHOD(Snapshot, "repeated randomness: a snapshot taken while signing gives no second preimage") {
  // The generator is reseeded while the message is being read, when the salt has been chosen already.
  struct ReseedingSource final : Source {
    std::size_t read(ByteSpan /*buffer*/) override {
      replayed_entropy.reset();
      return 0;
    }
  } message;
  const SecretKey key = gpv::setup(context).secret_key;
  const auto sign = [&] { return written_by([&](Sink& out) { gpv::sign(context, key, message, out); }); };
  CHECK((resumed(sign) == resumed(sign)));
}

TEST_CASE_METHOD(Snapshot, "repeated randomness: keys for different attributes or policies are unrelated") {
  const Schema schema = Schema::of_bools({"a", "b"});
  const auto check = [&](const auto& keygen) {
    const auto key = [&](const char* request) { return resumed([&] { return saved(keygen(request)); }); };
    REQUIRE((key("a") == key("a")));
    check_keys_unrelated(key("a"), key("b"));
  };
  SECTION("cpabe") {
    const SecretKey master = cpabe::setup(context, schema).secret_key;
    check([&](const char* attribute) { return cpabe::keygen(context, master, {attribute}); });
  }
  SECTION("kpabe") {
    const SecretKey master = kpabe::setup(context, schema).secret_key;
    check([&](const char* policy) { return kpabe::keygen(context, master, Policy::parse(schema, policy)); });
  }
  SECTION("ibe") {
    const SecretKey master = ibe::setup(context).secret_key;
    check([&](const char* identity) { return ibe::keygen(context, master, identity); });
  }
}

TEST_CASE_METHOD(Snapshot, "repeated randomness: re-encryption keys, files and polynomials share no coins") {
  const auto party = [&] { return pre::setup(context, pre::ParameterSet::compact); };
  const KeyPair ana = party();
  const KeyPair bo = party();
  const KeyPair cy = party();
  const auto rekey = [&](const KeyPair& from, const KeyPair& to) {
    return secret_elements(
        resumed([&] { return saved(pre::keygen(context, from.secret_key, to.public_key)); }));
  };
  const pre::Params& params = pre::Params::compact();
  const std::size_t k = params.k();
  // Element k is a v + e_1, which depends on the coins and the recipient alone.
  CHECK((residues(rekey(ana, cy)[k]) != residues(rekey(bo, cy)[k])));

  // Two rows with equal coins under different keys differ by ((b - b') v, (a - a') v).
  const auto expanded = [&](const KeyPair& owner) {
    return pre::EncryptionKey(*backend, params,
                              bytes_of(Parts(saved(owner.public_key)).sections.at("public")));
  };
  const Ntt a = Ntt(expanded(bo).a()) - expanded(cy).a();
  const Ntt b = Ntt(expanded(bo).b()) - expanded(cy).b();
  const Ntt rows = rekey(ana, bo) - rekey(ana, cy);
  CHECK((residues(rows[0] * a) != residues(rows[k] * b)));

  const Algebra algebra(*backend, params.ring());
  const auto file_c1 = [&](const KeyPair& owner) {
    const Parts file(resumed([&] {
      return piped("memo", [&](Source& in, Sink& out) { pre::encrypt(context, owner.public_key, in, out); });
    }));
    return to_ntt(algebra.unpack<Form::coeff>(bytes_of(file.sections.at("c1"))));
  };
  // So whoever sees them could divide by a - a', and find the short v.
  Secret<std::uint32_t> inverse = residues(a);
  for (std::uint32_t& word : inverse) word = params.ring().primes()[0].invert(word);
  const Ntt divisor = algebra.zeros<Form::ntt>(1);
  backend->upload(divisor.batch(), inverse);
  CHECK_FALSE(within_width(to_coeff((file_c1(bo) - file_c1(cy)) * divisor), params.ring().q() / 100));

  const auto polynomial_c1 = [&](char letter) {
    const std::string plain(pre::plaintext_bytes(ana.public_key), letter);
    const auto encrypt = [&] { return saved(pre::encrypt(context, ana.public_key, bytes_of(plain))); };
    return Parts(resumed(encrypt)).sections.at("c1");
  };
  CHECK((polynomial_c1('a') != polynomial_c1('b')));
}

TEST_CASE_METHOD(Snapshot, "repeated randomness: hops of different ciphertexts get unrelated floods") {
  const KeyPair ana = pre::setup(context);
  const KeyPair bo = pre::setup(context);
  const SecretKey key = pre::keygen(context, ana.secret_key, bo.public_key);

  const auto fresh_file = [&] {
    return piped("memo", [&](Source& in, Sink& out) { pre::encrypt(context, ana.public_key, in, out); });
  };
  const auto first_output = [&](const std::vector<std::string>& files) {
    return resumed([&] {
      pre::Reencryptor queue(context, key);
      std::list<MemorySource> sources;
      for (const std::string& file : files) queue.push(sources.emplace_back(bytes_of(file)));
      return written_by([&](Sink& out) { queue.pop(out); });
    });
  };
  const std::string one = fresh_file();
  const std::string other = fresh_file();
  REQUIRE((first_output({one}) == first_output({one})));
  check_floods_unrelated(bo.secret_key, first_output({one}), first_output({other}));
  check_floods_unrelated(bo.secret_key, first_output({one, other}), first_output({other, one}));

  const auto new_polynomial = [&] {
    const pre::Polynomials in =
        pre::encrypt(context, ana.public_key, Bytes(pre::plaintext_bytes(ana.public_key)));
    return resumed([&] { return saved(pre::reencrypt(context, key, in)); });
  };
  check_floods_unrelated(bo.secret_key, new_polynomial(), new_polynomial());
}

}  // namespace
}  // namespace latcrypt
