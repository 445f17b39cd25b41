#include "pubsub/broker/stream_config.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "latcrypt/reason.hpp"

namespace latcrypt::pubsub {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

constexpr nanoseconds kDefaultRetention = std::chrono::days(30);
constexpr nanoseconds kPieceGrace = kPieceLead + 10min;
constexpr nanoseconds kDuplicateWindow = 2min;

/// Cursors get a hundredth of a channel's size, and the other two streams share the rest evenly.
std::uint64_t share_of(Store store, std::uint64_t channel_bytes) {
  return channel_bytes / 200 * (store == Store::cursors ? 2 : 99);
}

}  // namespace

nlohmann::json new_config(const Names& names, Store store) {
  // A client can aim an acknowledgement at any subject, and its "seq" reads as a request to purge or delete.
  nlohmann::json config{
      {"name", names.stream(store)}, {"subjects", nlohmann::json::array({names.subjects(store)})},
      {"storage", "file"},           {"allow_direct", store != Store::cursors},
      {"deny_delete", true},         {"deny_purge", true}};
  if (store == Store::log)
    config["republish"] = {
        {"src", names.subjects(store)}, {"dest", names.stored() + "$1"}, {"headers_only", true}};
  if (store == Store::cursors) config["max_msgs_per_subject"] = 1;
  return config;
}

nlohmann::json changed_config(Store store, nlohmann::json config, const nlohmann::json& log_info,
                              const ChannelChanges& changes) {
  const nlohmann::json log = log_info.contains("config") ? log_info.at("config") : nlohmann::json::object();
  config["num_replicas"] = changes.replicas.value_or(log.value("num_replicas", 1U));

  nanoseconds age =
      changes.retain ? *changes.retain : nanoseconds(log.value("max_age", kDefaultRetention.count()));
  if (store == Store::cursors) age = 0s;
  if (store == Store::pieces && age != 0s)
    age = std::min(age, nanoseconds::max() - kPieceGrace) + kPieceGrace;
  if (config["max_age"] != age.count()) {
    // The broker rejects a window for duplicates that is longer than the retention.
    const nanoseconds window =
        std::max(nanoseconds(config.value("duplicate_window", std::int64_t{0})), kDuplicateWindow);
    config["duplicate_window"] = (age == 0s ? window : std::min(window, age)).count();
    config["max_age"] = age.count();
  }

  if (changes.max_bytes) {
    config["max_bytes"] =
        *changes.max_bytes == 0 ? -1 : static_cast<std::int64_t>(share_of(store, *changes.max_bytes));
    // Dropping old pieces to make room would leave kept messages without their envelopes.
    config["discard"] = "new";
  }
  return config;
}

void check_fits(Store store, const nlohmann::json& info, const ChannelChanges& changes) {
  if (info.is_null() || changes.max_bytes.value_or(0) == 0) return;
  const std::uint64_t held = info.value("/state/bytes"_json_pointer, std::uint64_t{0});
  if (held <= share_of(store, changes.max_bytes.value_or(0))) return;
  throw DetailedError(Cause::request,
                      "the channel would lose messages at that size: one of its streams holds " +
                          std::to_string(held) + " bytes, and none gets over half of the size",
                      Reason::storage_limit);
}

}  // namespace latcrypt::pubsub
