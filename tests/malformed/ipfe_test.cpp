#include "support/authority.hpp"
#include "support/forgery.hpp"

namespace latcrypt {
namespace {

using file::Value;
using namespace latcrypt::test;

constexpr std::string_view kModel =
    "svm_type one_class\nkernel_type sigmoid\ngamma 1\ncoef0 0\nnr_class 2\ntotal_sv 1\nrho 0\nSV\n1 1:1 \n";

struct Lab {
  std::string encrypt(std::string_view rows) {
    return piped(rows, [&](Source& in, Sink& out) { ipfe::encrypt(context, keys.public_key, in, out); });
  }
  std::string classify(std::string_view file) {
    return piped(file, [&](Source& in, Sink& out) { ipfe::classify(context, key, in, out); });
  }

  Context context;
  ipfe::Model model = loaded<ipfe::Model>(kModel);
  KeyPair keys = ipfe::setup(context, model);
  SecretKey key = ipfe::keygen(context, keys.secret_key, model);
};

std::optional<Cause> refusal_of_key(const std::string& file) {
  return failure_of([&] { loaded<SecretKey>(file); });
}

}  // namespace

TEST_CASE_METHOD(Lab, "damage anywhere in an inner-product file is found") {
  check_damage_is_found(saved(keys.public_key), loaded<PublicKey>);
  check_damage_is_found(saved(keys.secret_key), loaded<SecretKey>);
  check_damage_is_found(saved(key), loaded<SecretKey>);
  check_damage_is_found(encrypt("1\n-1\n"), [&](const std::string& file) { classify(file); });
  check_damage_is_found(encrypt("1\n-1\n"), [&](const std::string& file) { inspected(file); });
}

TEST_CASE_METHOD(Lab, "blocks of rows that are lost, repeated or swapped are found") {
  constexpr std::size_t kEndBytes = 36;
  const std::string file = encrypt(replaced(std::string(std::size_t{2} * 2048, '1'), "1", "1\n"));
  const std::size_t start = file.find('\n') + 1;
  const std::size_t size = (file.size() - start - kEndBytes) / 2;
  const std::string header = file.substr(0, start);
  const std::string first = file.substr(start, size);
  const std::string second = file.substr(start + size, size);
  const std::string end = file.substr(start + 2 * size);
  REQUIRE(first.substr(0, 4) == second.substr(0, 4));
  REQUIRE_FALSE(failure_of([&] { classify(header + first + second + end); }));
  const auto wrong = {end, first + end, first + second, first + first + end, second + first + end};
  for (const std::string& blocks : wrong)
    CHECK(failure_of([&] { classify(header + blocks); }) == Cause::damaged);
}

TEST_CASE_METHOD(Lab, "a key's rank is computed, whatever its header states") {
  const std::string lowered = with_field(saved(key), "rank", 0);
  CHECK(ipfe::disclosure(loaded<SecretKey>(lowered)).rank == 1);
}

TEST_CASE_METHOD(Lab, "inner-product keys that were edited, with good checksums, are refused") {
  const std::string user = saved(key);
  Value params = Parts(user).header["params"];
  CHECK(refusal_of_key(with_field(user, "params", Value(params).set("first_index", 0))) == Cause::damaged);
  CHECK(refusal_of_key(with_field(user, "params", Value(params).set("max_x", "1000"))) == Cause::damaged);
  CHECK(refusal_of_key(with_field(user, "params", Value(params).set("n", 1024))) == Cause::damaged);
  CHECK(refusal_of_key(with_field(user, "vectors", 2)) == Cause::damaged);
  CHECK(refusal_of_key(with_field(user, "vectors", 1'000'000'000)) == Cause::damaged);
  CHECK(refusal_of_key(with_field(user, "rank", 2)) == Cause::damaged);
  CHECK(refusal_of_key(with_section(user, "vectors", std::string(8, '\x7f'))) == Cause::damaged);

  const std::string text(kModel);
  for (const std::string& other :
       {replaced(text, "total_sv 1", "total_sv 2") + "1\n", replaced(text, "sigmoid", "rbf"), text.substr(9)})
    CHECK(refusal_of_key(with_section(user, "model", other)) == Cause::damaged);

  const std::string public_key = saved(keys.public_key);
  const std::string zeros(Parts(public_key).sections.at("key").size(), '\0');
  CHECK(failure_of([&] { loaded<PublicKey>(with_section(public_key, "key", zeros)); }) == Cause::damaged);
  const auto other_seed =
      loaded<SecretKey>(with_section(saved(keys.secret_key), "secret", std::string(32, 'x')));
  CHECK(failure_of([&] { ipfe::keygen(context, other_seed, model); }) == Cause::damaged);
}

}  // namespace latcrypt
