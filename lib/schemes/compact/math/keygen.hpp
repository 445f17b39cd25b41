#pragma once

#include <functional>

#include "compact_math/authority.hpp"
#include "compact_math/graph.hpp"

namespace latcrypt::compact {

/// Throws Cause::request if the graph has a longer path than the parameters can decrypt on.
void check_path(const Params& params, const Graph& graph);

/// Samples a key for the graph. It calls write() on this thread with the packed edges in order, some at a
/// time, and then wipes them. Each has Params::edge_bytes. It reports to a ProgressScope, and calls
/// check_path first.
///
/// `fresh` comes from Seed::random(). The coins also hash the master secret and every edge, so a repeated
/// `fresh` at worst repeats a key. The nodes' labels are wiped, so a key can never be amended.
void keygen(const MasterKey& master, const Graph& graph, const Seed& fresh,
            const std::function<void(ByteView)>& write);

/// Returns all the packed edges at once.
SecretBytes keygen(const MasterKey& master, const Graph& graph, const Seed& fresh);

}  // namespace latcrypt::compact
