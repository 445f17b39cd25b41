#include <optional>

#include "bench/suites.hpp"
#include "bench/suites/nand_policy.hpp"
#include "bgg_math/decrypt.hpp"
#include "core/lattice.hpp"
#include "policy/policy.hpp"

namespace latcrypt::bench {
namespace {

using bgg::Ciphertext;

constexpr std::size_t kCacheBytes = std::size_t{1} << 30U;

/// So many bools under the balanced NAND tree.
class KpabeCase {
 public:
  KpabeCase(Runner& runner, std::string name, const policy::Schema& schema)
      : runner_(runner),
        name_(std::move(name)),
        params_(bgg::Params::for_wires(schema.wires())),
        diagram_(policy::Policy::compile(schema, nand_tree(0, schema.bits())).diagram),
        values_(longest_path(diagram_, schema.wires())),
        authority_(bgg::setup(runner.backend(), params_, seed_)),
        public_key_(runner.backend(), params_, authority_.lattice_key) {
    public_key_.keep_rows(kCacheBytes);
  }

  void measure() {
    measure_keys();
    measure_encrypt();
    measure_eval();
    measure_decrypt();
  }

 private:
  [[nodiscard]] Spec spec(const char* op, std::size_t bytes) const {
    return {
        op, name_,
        api::ring_params(params_.ring()).set("base_bits", params_.gadget().base_bits()).set("k", params_.k()),
        1, bytes};
  }
  [[nodiscard]] std::size_t evaluated_bytes() const { return params_.head_bytes() + params_.row_bytes(); }

  [[nodiscard]] Ciphertext encrypt() const { return bgg::encrypt(public_key_, Digest{}, values_, seed_); }

  void hash(ByteView head, ByteView body) const {
    if (!runner_.hashing()) return;
    sha256(head);
    sha256(body);
  }
  void hash(const Ciphertext& whole) const { hash(whole.head.bytes(), whole.body.bytes()); }

  const bgg::PolicyKey& key() {
    if (!key_) key_ = bgg::keygen(public_key_, authority_.trapdoor_seed, diagram_, Seed::random());
    return *key_;
  }

  const Ciphertext& evaluated() {
    if (!evaluated_) evaluated_ = bgg::evaluate(public_key_.wires(), diagram_, encrypt());
    return *evaluated_;
  }

  [[nodiscard]] bool is_right(const bgg::Decapsulated& result) const {
    return result.valid && result.seed.bytes == seed_.bytes;
  }

  bool opens(const Ciphertext& evaluated) {
    return is_right(bgg::Decryptor(public_key_, Digest{}, key()).decrypt_trusting_proxy(evaluated));
  }

  void measure_keys() {
    lattice::Authority made;
    runner_.measure(
        spec("setup", params_.row_bytes()),
        {.run = [&] { made = bgg::setup(runner_.backend(), params_, seed_); },
         .check = [&] { return made.lattice_key == authority_.lattice_key && opens(evaluated()); }});
    runner_.measure(spec("keygen", params_.alpha_bytes()), {.prepare = [&] { key_.reset(); },
                                                            .run = [&] { packed(key().alpha); },
                                                            .check = [&] { return opens(evaluated()); }});
  }

  void measure_encrypt() {
    Ciphertext whole;
    Digest body_hash{};
    const auto run = [&] {
      if (!runner_.hashing()) {
        whole = encrypt();
        return;
      }
      std::tie(whole, body_hash) = bgg::encrypt_and_hash(public_key_, Digest{}, values_, seed_);
      sha256(whole.head.bytes());
    };
    const auto check = [&] {
      return body_hash == sha256(whole.body.bytes()) &&
             opens(bgg::evaluate(public_key_.wires(), diagram_, std::move(whole)));
    };
    runner_.measure(spec("encrypt", params_.head_bytes() + params_.wires() * params_.wire_bytes()),
                    {.prepare = [&] { whole = {}; }, .run = run, .check = check, .hashes = true});
  }

  template <class... Policy>
  void measure_eval(const char* op, Policy&... policy) {
    Ciphertext whole = encrypt();
    std::optional<Ciphertext> small;
    // Evaluation takes over the head and the values, and only reads the wires.
    const auto restore = [&] {
      if (small) whole.head = std::move(small->head), whole.values = std::move(small->values);
      small.reset();
    };
    const auto run = [&] {
      const ByteView head = whole.head.bytes();
      runner_.backend().threads().beside([&] { hash(head, whole.body.bytes()); },
                                         [&] { small = bgg::evaluate(policy..., std::move(whole)); });
    };
    runner_.measure(spec(op, evaluated_bytes()),
                    {.prepare = restore, .run = run, .check = [&] { return opens(*small); }, .hashes = true});
  }

  void measure_eval() {
    if (runner_.wants({"eval-changing"}, name_)) measure_eval("eval-changing", public_key_.wires(), diagram_);
    if (!runner_.wants({"eval-fixed"}, name_)) return;
    bgg::PlannedDiagram plan(public_key_.wires(), diagram_);
    plan.cache_edges(kCacheBytes);
    bgg::evaluate(plan, encrypt());
    measure_eval("eval-fixed", plan);
  }

  void measure_decrypt() {
    if (!runner_.wants({"decrypt", "decrypt-trusted"}, name_)) return;
    bgg::Decryptor decryptor(public_key_, Digest{}, key());
    const Ciphertext whole = encrypt();
    const Ciphertext& small = evaluated();
    bgg::Decapsulated result;
    const auto check = [&] { return is_right(result); };
    runner_.measure(
        spec("decrypt", 0),
        {.run = [&] { hash(whole), result = decryptor.decrypt(whole); }, .check = check, .hashes = true});
    runner_.measure(spec("decrypt-trusted", 0),
                    {.run = [&] { result = decryptor.decrypt_trusting_proxy(small); }, .check = check});
  }

  Runner& runner_;
  std::string name_;
  Seed seed_ = Seed::random();
  bgg::Params params_;
  policy::Diagram diagram_;
  policy::WireValues values_;
  lattice::Authority authority_;
  bgg::AuthorityRows public_key_;
  std::optional<bgg::PolicyKey> key_;
  std::optional<Ciphertext> evaluated_;
};

}  // namespace

void kpabe_suite(Runner& runner) {
  for (const std::size_t attributes : {2U, 8U, 32U, 128U, 1024U}) {
    const std::string name = "attributes=" + std::to_string(attributes);
    if (runner.wants(
            {"setup", "keygen", "encrypt", "eval-changing", "eval-fixed", "decrypt", "decrypt-trusted"}, name,
            attributes > 128)) {
      KpabeCase(runner, name, bools(attributes)).measure();
    }
  }
}

}  // namespace latcrypt::bench
