#pragma once

#include <nlohmann/json_fwd.hpp>

#include "pubsub/broker/streams.hpp"

// These functions work on JetStream's JSON. An `info` is the reply to STREAM.INFO, or null for a missing
// stream.
namespace latcrypt::pubsub {

/// Returns the settings that are made only when a stream is created.
nlohmann::json new_config(const Names& names, Store store);

/// Applies the changes. Replicas and retention otherwise follow the log's, and all other fields are kept.
nlohmann::json changed_config(Store store, nlohmann::json config, const nlohmann::json& log_info,
                              const ChannelChanges& changes);

/// Throws Cause::request if the stream holds more than its new limit, which the broker would meet by
/// deleting.
void check_fits(Store store, const nlohmann::json& info, const ChannelChanges& changes);

}  // namespace latcrypt::pubsub
