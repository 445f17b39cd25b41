#include <algorithm>
#include <optional>
#include <random>

#include "bench/paper/ipfe.hpp"
#include "bench/suites.hpp"
#include "bench/suites/cases.hpp"
#include "core/lattice.hpp"
#include "ipfe/decrypt.hpp"
#include "ipfe/encryptor.hpp"
#include "ipfe/keys.hpp"

namespace latcrypt::bench {
namespace {

// The paper's model has 591 support vectors, and each needs a key.
constexpr std::size_t kSupportVectors = 591;

struct Size {
  ipfe::Bounds bounds;
  bool slow;
};

// These are the paper's low, medium and high sizes, and the shape of its data set, a1a.
constexpr Size kSizes[] = {
    {{64, 2, 2}, false}, {{785, 4, 16}, false}, {{1024, 32, 32}, true}, {{123, 1, 32767}, false}};

std::string name_of(const ipfe::Bounds& bounds) {
  return "length=" + std::to_string(bounds.length) + ",x=" + std::to_string(bounds.x) +
         ",y=" + std::to_string(bounds.y);
}

void fill_within(std::span<std::int64_t> values, std::uint64_t bound) {
  std::minstd_rand generator(static_cast<unsigned>(values.size()));
  const auto limit = static_cast<std::int64_t>(bound);
  std::uniform_int_distribution<std::int64_t> within(-limit, limit);
  for (std::int64_t& value : values) value = within(generator);
}

class IpfeCase {
 public:
  IpfeCase(Runner& runner, std::string name, const ipfe::Params& params)
      : runner_(runner),
        backend_(runner.backend()),
        name_(std::move(name)),
        params_(params),
        public_key_(backend_.allocate_host(params.key_bytes(params.length()))) {
    ipfe::make_public_key(public_key_.bytes(), backend_, params_, seed_);
    choose_vectors(1);
  }

  void measure() {
    runner_.measure(spec("setup", public_key_.size()),
                    {.run = [&] { ipfe::make_public_key(public_key_.bytes(), backend_, params_, seed_); },
                     .check = [&] { return round_trip(); }});
    measure_keygen("keygen");
    measure_encrypt("encrypt", 1);
    measure_decrypt("decrypt", 1);
    measure_encrypt("encrypt-batch", params_.ring().n());
    measure_decrypt("decrypt-batch", params_.ring().n());
    if (!runner_.wants({"keygen-591", "decrypt-591"}, name_, /*slow=*/true)) return;
    choose_vectors(kSupportVectors);
    measure_keygen("keygen-591");
    measure_decrypt("decrypt-591", 1);
  }

 private:
  [[nodiscard]] Spec spec(const char* op, std::size_t bytes, std::size_t rows = 0) const {
    Spec spec{op, name_, api::ring_params(params_.ring()), 1, bytes};
    spec.published = paper::ipfe_times(op, params_.bounds());
    if (rows != 0) spec.extra.set("rows", rows);
    return spec;
  }

  void choose_vectors(std::size_t count) {
    vectors_.resize(count * params_.length());
    fill_within(vectors_, params_.bounds().y);
    packed_keys_ = backend_.allocate_host(params_.key_bytes(count));
    make_keys();
    open_keys();
  }

  void make_keys() { ipfe::make_vector_keys(packed_keys_.bytes(), backend_, params_, seed_, vectors_); }
  void open_keys() { keys_ = Algebra(backend_, params_.ring()).unpack<Form::ntt>(packed_keys_.bytes()); }

  void choose_rows(std::size_t rows) {
    if (!encryptor_) encryptor_.emplace(backend_, params_, ipfe::public_seed_of(seed_), public_key_.bytes());
    rows_ = rows;
    columns_buffer_ = backend_.allocate_host(rows * params_.length() * sizeof(std::int64_t));
    columns_ = {columns_buffer_.as<std::int64_t>(), rows * params_.length()};
    fill_within(columns_, params_.bounds().x);
    ciphertext_ = backend_.allocate_host(params_.ciphertext_bytes(rows));
  }

  void encrypt() { encryptor_->encrypt(ciphertext_.bytes(), columns_, Seed::random()); }

  [[nodiscard]] Secret<std::int64_t> decrypt() const {
    return ipfe::Ciphertext(backend_, params_, ciphertext_.bytes(), rows_).products({vectors_, keys_});
  }

  [[nodiscard]] bool is_correct(const Secret<std::int64_t>& products) const {
    const std::size_t length = params_.length();
    Secret<std::int64_t> expected(keys_.size() * rows_);
    for (std::size_t i = 0; i < vectors_.size(); ++i) {
      for (std::size_t row = 0; row < rows_; ++row)
        expected[i / length * rows_ + row] += vectors_[i] * columns_[i % length * rows_ + row];
    }
    return products == expected;
  }

  bool round_trip() {
    choose_rows(2);
    encrypt();
    return is_correct(decrypt());
  }

  void measure_keygen(const char* op) {
    runner_.measure(spec(op, params_.key_bytes(keys_.size())),
                    {.run = [&] { make_keys(); }, .check = [&] { return open_keys(), round_trip(); }});
  }

  void measure_encrypt(const char* op, std::size_t rows) {
    if (!runner_.wants({op}, name_)) return;
    choose_rows(rows);
    runner_.measure(spec(op, ciphertext_.size(), rows),
                    {.run = [&] { encrypt(); }, .check = [&] { return is_correct(decrypt()); }});
  }

  void measure_decrypt(const char* op, std::size_t rows) {
    if (!runner_.wants({op}, name_)) return;
    choose_rows(rows);
    encrypt();
    Secret<std::int64_t> products;
    runner_.measure(spec(op, 0, rows),
                    {.run = [&] { products = decrypt(); }, .check = [&] { return is_correct(products); }});
  }

  Runner& runner_;
  Backend& backend_;
  std::string name_;
  ipfe::Params params_;
  Seed seed_ = Seed::random();
  Buffer public_key_;
  std::optional<ipfe::Encryptor> encryptor_;
  std::vector<std::int64_t> vectors_;
  Buffer packed_keys_;
  Ntt keys_;
  std::size_t rows_ = 0;
  Buffer columns_buffer_;
  std::span<std::int64_t> columns_;
  Buffer ciphertext_;
};

}  // namespace

void ipfe_case(Runner& runner, const std::string& name, const ipfe::Params& params) {
  IpfeCase(runner, name, params).measure();
}

void ipfe_suite(Runner& runner) {
  for (const Size& size : kSizes) {
    const std::string name = name_of(size.bounds);
    if (runner.wants({"setup", "keygen", "encrypt", "decrypt", "encrypt-batch", "decrypt-batch", "keygen-591",
                      "decrypt-591"},
                     name, size.slow)) {
      ipfe_case(runner, name, ipfe::Params::smallest_for(size.bounds).value());
    }
  }
}

}  // namespace latcrypt::bench
