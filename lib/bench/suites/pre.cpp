#include <algorithm>

#include "api/pre/params.hpp"
#include "bench/suites.hpp"
#include "bench/suites/cases.hpp"
#include "pre/packed.hpp"

namespace latcrypt::bench {
namespace {

struct Party {
  Party(Backend& backend, const pre::Params& params)
      : stored(pre::public_key_of(backend, params, seed)),
        public_key(backend, params, stored),
        secret_key(backend, params, seed) {}

  Seed seed = Seed::random();
  Bytes stored;
  pre::EncryptionKey public_key;
  pre::DecryptionKey secret_key;
};

/// A case times batches of whole plaintext polynomials, from packed host memory to packed host memory.
class PreCase {
 public:
  PreCase(Runner& runner, std::string name, const pre::Params& params, std::size_t count)
      : runner_(runner),
        name_(std::move(name)),
        params_(params),
        ana_(runner.backend(), params),
        bo_(runner.backend(), params),
        key_{{runner.backend(), params, bo_.stored}, switch_matrix()},
        plaintexts_(count * params.ring().n() / 8),
        fresh_(runner.backend(), params, count, params.ring().n()),
        result_(runner.backend(), params, count, params.ring().n()) {
    Coins(Seed::random()).stream("plaintexts").fill(plaintexts_);
    pre::encrypt(fresh_, ana_.public_key, plaintexts_, Seed::random());
  }

  void measure() {
    if (fresh_.count == 1) measure_keys();
    measure_ciphertexts();
    if (params_.family() == pre::Family::gsw) measure_arithmetic();
  }

 private:
  [[nodiscard]] Spec key_spec(const char* op, std::size_t bytes) const {
    return {op, name_, api::pre::params_value(params_).set("k", params_.k()), fresh_.count, bytes};
  }

  [[nodiscard]] Spec spec(const char* op) const {
    Spec made = key_spec(op, params_.c0_bytes(fresh_.length) + params_.c1_bytes());
    made.plaintext_bits = fresh_.length;
    return made;
  }

  [[nodiscard]] Ntt switch_matrix() const {
    return pre::switch_matrix(ana_.secret_key, bo_.public_key, Seed::random());
  }

  void reencrypt() const { pre::reencrypt(result_, key_, fresh_, Seed::random()); }

  [[nodiscard]] bool result_is(const Bytes& expected, const Party& owner) const {
    Bytes opened(expected.size());
    pre::decrypt(opened, owner.secret_key, result_);
    return opened == expected;
  }

  void measure_keys() {
    Bytes stored;
    runner_.measure(key_spec("setup", params_.public_key_bytes()),
                    {.run = [&] { stored = pre::public_key_of(runner_.backend(), params_, ana_.seed); },
                     .check = [&] { return stored == ana_.stored; }});
    const auto key_works = [&] {
      reencrypt();
      return result_is(plaintexts_, bo_);
    };
    runner_.measure(key_spec("keygen", params_.switch_key_bytes()),
                    {.run = [&] { packed(key_.matrix = switch_matrix()); }, .check = key_works});
  }

  void measure_ciphertexts() {
    runner_.measure(spec("encrypt"),
                    {.run = [&] { pre::encrypt(result_, ana_.public_key, plaintexts_, Seed::random()); },
                     .check = [&] { return result_is(plaintexts_, ana_); }});
    runner_.measure(spec("reencrypt"),
                    {.run = [&] { reencrypt(); }, .check = [&] { return result_is(plaintexts_, bo_); }});
    Bytes opened(plaintexts_.size());
    Spec decrypting = spec("decrypt");
    decrypting.bytes = 0;
    runner_.measure(decrypting, {.run = [&] { pre::decrypt(opened, ana_.secret_key, fresh_); },
                                 .check = [&] { return opened == plaintexts_; }});
  }

  // The other operand is x^8, which turns a plaintext by one byte.
  void measure_arithmetic() {
    Bytes monomial(plaintexts_.size());
    monomial[1] = 1;
    const pre::PackedBuffer other(runner_.backend(), params_, 1, fresh_.length);
    pre::encrypt(other, ana_.public_key, monomial, Seed::random());

    Bytes sum = plaintexts_;
    sum[1] ^= 1U;
    runner_.measure(spec("add"),
                    {.run = [&] { pre::add(result_, runner_.backend(), params_, fresh_, other); },
                     .check = [&] { return result_is(sum, ana_); }});
    Bytes product = plaintexts_;
    std::rotate(product.begin(), product.end() - 1, product.end());
    runner_.measure(spec("multiply"),
                    {.run = [&] { pre::multiply(result_, runner_.backend(), params_, fresh_, other); },
                     .check = [&] { return result_is(product, ana_); }});
  }

  Runner& runner_;
  std::string name_;
  const pre::Params& params_;
  Party ana_;
  Party bo_;
  pre::SwitchKey key_;
  Bytes plaintexts_;
  pre::PackedBuffer fresh_;
  pre::PackedBuffer result_;
};

void measure_set(Runner& runner, const pre::Params& params, std::size_t count) {
  std::string name = "params=" + std::string(params.name());
  if (count > 1) name += ",batch=" + std::to_string(count);
  const bool slow = count > 1 && !runner.on_gpu();
  if (runner.wants({"setup", "keygen", "encrypt", "reencrypt", "decrypt", "add", "multiply"}, name, slow)) {
    pre_case(runner, name, params, count);
  }
}

}  // namespace

void pre_case(Runner& runner, const std::string& name, const pre::Params& params, std::size_t count) {
  PreCase(runner, name, params, count).measure();
}

void pre_bv_suite(Runner& runner) {
  measure_set(runner, pre::Params::flooded(), 1);
  measure_set(runner, pre::Params::compact(), 1);
  measure_set(runner, pre::Params::compact(), 4096);
}

void pre_gsw_suite(Runner& runner) { measure_set(runner, pre::Params::gsw(), 1); }

}  // namespace latcrypt::bench
