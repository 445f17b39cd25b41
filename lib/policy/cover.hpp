#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "policy/schema.hpp"

// A cover writes a policy as an OR of clauses, each an AND of required bit values.
namespace latcrypt::policy {

inline constexpr std::size_t kMaxClauses = 256;
/// A schema may have so many bits if its policies are to become clauses.
inline constexpr std::size_t kMaxClauseBits = 1024;

/// A record has 0 or 1 for each bit of each attribute, in the schema's order and without the wires' padding.
using Bits = std::vector<std::uint8_t>;
/// A clause has the same bits, with kFree where either value will do.
using Clause = std::vector<std::uint8_t>;
inline constexpr std::uint8_t kFree = 2;

Bits bits_of(const Schema& schema, std::span<const std::uint8_t> wires);
bool admits(const Clause& clause, const Bits& bits);

/// Returns clauses that together admit exactly the records that the diagram does, unless it takes over
/// kMaxClauses. None can be dropped or widened, though a shorter cover may exist. They may admit codes above
/// an attribute's top, which no record has.
std::optional<std::vector<Clause>> cover(const Schema& schema, const Diagram& diagram);

/// Returns one line that names the values which a clause admits.
std::string describe(const Schema& schema, const Clause& clause);

}  // namespace latcrypt::policy
