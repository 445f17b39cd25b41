#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "bench/stopwatch.hpp"
#include "bench/suites.hpp"
#include "bench/suites/pubsub/traffic.hpp"
#include "core/lattice.hpp"
#include "core/scheme.hpp"
#include "file/descriptor.hpp"

namespace latcrypt::bench {
namespace {

/// A broker whose data goes when it does.
class ScratchBroker {
 public:
  [[nodiscard]] pubsub::Broker channel(const std::string& name) const { return {broker_.url(), name}; }

 private:
  struct Folder {
    Folder() {
      if (mkdtemp(path.data()) == nullptr) file::system_failure(path);
    }
    ~Folder() {
      std::error_code ignored;
      std::filesystem::remove_all(path, ignored);
    }
    std::string path = std::filesystem::temp_directory_path() / "latcrypt-bench-XXXXXX";
  } folder_;
  pubsub::LocalBroker broker_{folder_.path, 0};
};

/// `spec.op` is empty, or "plain-".
void measure_route(Runner& runner, Spec spec, Route& route, Tally& tally) {
  const auto pass = [&](std::size_t count) {
    route.send(count);
    tally.wait();
  };
  // Makes every envelope, and has it evaluated and opened.
  pass(tally.readers());

  // One message at a time, from its publishing to its reader.
  const std::string prefix = spec.op;
  if (runner.wants({prefix + "delay", prefix + "delay-p99"}, spec.case_name)) {
    std::vector<double> delays(runner.quick() ? 100 : 500);
    for (double& delay : delays) {
      const Stopwatch watch;
      pass(1);
      delay = watch.seconds();
    }
    std::ranges::sort(delays);
    spec.op = prefix + "delay";
    runner.record(spec, delays, tally.sound());
    spec.op = prefix + "delay-p99";
    runner.record(spec, {delays[delays.size() * 99 / 100 - 1]}, tally.sound());
  }

  spec.op = prefix + "throughput";
  spec.items = runner.quick() ? 3000 : 10000;
  spec.bytes = kMessageBytes;
  spec.plaintext_bits = 8 * kMessageBytes;
  runner.measure(spec, {.run = [&] { pass(spec.items); }, .check = [&] { return tally.sound(); }});
}

void measure_policies(Runner& runner, std::size_t policies, bool slow) {
  const std::string name = "policies=" + std::to_string(policies);
  const bool encrypted = runner.wants({"throughput", "delay", "delay-p99"}, name, slow);
  const bool plain = runner.wants({"plain-throughput", "plain-delay", "plain-delay-p99"}, name, slow);
  if (!encrypted && !plain) return;
  const KeyPair authority = traffic_authority();
  const file::Value params = api::with_security(authority.public_key.state().label.params);
  if (!pubsub::LocalBroker::installed())
    return runner.skip({"throughput", name, params}, "needs nats-server");
  const ScratchBroker broker;
  if (plain) {
    Tally tally(policies);
    measure_route(runner, {"plain-", name, params}, *plain_route(broker.channel("plain"), tally), tally);
  }
  if (encrypted) {
    Tally tally(policies);
    measure_route(runner, {"", name, params}, *encrypted_route(broker.channel("bench"), authority, tally),
                  tally);
  }
}

}  // namespace

void pubsub_suite(Runner& runner) {
  measure_policies(runner, 1, false);
  measure_policies(runner, 10, true);
  measure_policies(runner, 100, true);
}

}  // namespace latcrypt::bench
