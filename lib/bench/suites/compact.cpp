#include <algorithm>
#include <string>
#include <vector>

#include "bench/suites.hpp"
#include "bench/suites/nand_policy.hpp"
#include "compact_math/branches.hpp"
#include "compact_math/decrypt.hpp"
#include "compact_math/keygen.hpp"
#include "core/lattice.hpp"

namespace latcrypt::bench {
namespace {

compact::WireList wires_of(const policy::WireValues& values) {
  std::vector<compact::Wire> wires;
  for (std::uint32_t i = 0; i < values.size(); ++i) wires.push_back(compact::Wire::schema(i, values[i]));
  return {std::move(wires), compact::holder_wires({})};
}

/// No key is revoked, and each file takes the longest path through the key.
class CompactCase {
 public:
  CompactCase(Runner& runner, std::string name, const policy::Schema& schema)
      : runner_(runner),
        name_(std::move(name)),
        params_(compact::Params::for_schema(schema.wires())),
        branch_{{}, policy::Policy::compile(schema, nand_tree(0, schema.bits())).diagram},
        graph_(compact::build_graph(0, {&branch_, 1}, schema.carriable())),
        list_(wires_of(longest_path(branch_.diagram, schema.wires()))),
        authority_(compact::setup(runner.backend(), params_, coins_)),
        public_key_(runner.backend(), params_, authority_.lattice_key, kKeptBytes),
        master_(public_key_, authority_.trapdoor_seed) {}

  void measure() {
    lattice::Authority made;
    runner_.measure(spec("setup", 1, params_.public_key_bytes()),
                    {.run = [&] { made = compact::setup(runner_.backend(), params_, coins_); },
                     .check = [&] { return made.lattice_key == authority_.lattice_key; }});
    Files one = files(1);
    // The time and the size are those of one edge.
    runner_.measure(
        spec("keygen", graph_.edges().size(), params_.edge_bytes()),
        {.prepare = [&] { edges_ = {}; }, .run = [&] { edges(); }, .check = [&] { return opens(one); }});
    measure_files("encrypt", "decrypt", one);
    if (!runner_.wants({"encrypt-batch", "decrypt-batch"}, name_)) return;
    Files batch = files(runner_.on_gpu() ? 1024 : 32);
    measure_files("encrypt-batch", "decrypt-batch", batch);
  }

 private:
  static constexpr std::size_t kKeptBytes = std::size_t{8} << 20U;

  struct Files {
    Buffer bytes;
    std::vector<compact::Encryption> made{};
    std::vector<compact::Ciphertext> received{};
  };

  [[nodiscard]] std::size_t file_bytes() const {
    return params_.head_bytes() + list_.size() * params_.wire_bytes();
  }

  [[nodiscard]] Spec spec(const char* op, std::size_t items, std::size_t bytes) const {
    return {op, name_, api::ring_params(params_.ring()).set("path", params_.path()), items, bytes};
  }

  [[nodiscard]] Files files(std::size_t count) const {
    Files all{runner_.backend().allocate_host(count * file_bytes())};
    for (std::size_t i = 0; i < count; ++i) {
      const ByteSpan file = all.bytes.bytes().subspan(i * file_bytes(), file_bytes());
      const ByteSpan head = file.first(params_.head_bytes());
      all.made.push_back({Seed::random(), &list_, head, file.subspan(head.size())});
      all.received.push_back({&list_, list_.all(), head, file.subspan(head.size())});
    }
    compact::encrypt(public_key_, all.made);
    return all;
  }

  ByteView edges() {
    if (edges_.empty()) edges_ = compact::keygen(master_, graph_, Seed::random());
    return edges_;
  }

  static bool are_right(const std::vector<compact::Decapsulated>& results, const Files& all) {
    return std::ranges::equal(results, all.made, [](const auto& result, const auto& made) {
      return result.valid && result.seed.bytes == made.seed.bytes;
    });
  }

  bool opens(const Files& all) {
    return are_right(compact::Decryptor(public_key_, graph_, edges()).decrypt(all.received), all);
  }

  /// A file has the hash of its head and of its list.
  void hash(const Files& all) const {
    if (!runner_.hashing()) return;
    const auto hash_file = [&](std::size_t i) { sha256(all.received[i].head), sha256(list_.encoded()); };
    runner_.backend().threads().for_each(all.received.size(), hash_file);
  }

  void measure_files(const char* encrypt_op, const char* decrypt_op, Files& all) {
    runner_.measure(spec(encrypt_op, all.made.size(), file_bytes()),
                    {.prepare =
                         [&] {
                           for (compact::Encryption& file : all.made) file.seed = Seed::random();
                         },
                     .run = [&] { compact::encrypt(public_key_, all.made), hash(all); },
                     .check = [&] { return opens(all); },
                     .hashes = true});
    if (!runner_.wants({decrypt_op}, name_)) return;
    const compact::Decryptor decryptor(public_key_, graph_, edges(), kKeptBytes);
    std::vector<compact::Decapsulated> results;
    runner_.measure(spec(decrypt_op, all.made.size(), 0),
                    {.run = [&] { hash(all), results = decryptor.decrypt(all.received); },
                     .check = [&] { return are_right(results, all); },
                     .hashes = true});
  }

  Runner& runner_;
  std::string name_;
  Seed coins_ = Seed::random();
  compact::Params params_;
  compact::Branch branch_;
  compact::Graph graph_;
  compact::WireList list_;
  lattice::Authority authority_;
  compact::AuthorityElements public_key_;
  compact::MasterKey master_;
  SecretBytes edges_;
};

}  // namespace

void compact_suite(Runner& runner) {
  // The cases of 8 and 14 are those at which scripts/bench-covercrypt compares.
  for (const std::size_t attributes : {8U, 14U, 128U, 1024U}) {
    const std::string name = "attributes=" + std::to_string(attributes);
    if (runner.wants({"setup", "keygen", "encrypt", "decrypt", "encrypt-batch", "decrypt-batch"}, name,
                     attributes == 14 || attributes > 128))
      CompactCase(runner, name, bools(attributes)).measure();
  }
}

}  // namespace latcrypt::bench
