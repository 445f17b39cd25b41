#pragma once

#include <vector>

#include "api/cpabe/keys.hpp"
#include "core/slots.hpp"

// A ciphertext stores its policy as the clauses that cover it.
namespace latcrypt::api::cpabe {

Readers readers_of(const math::Params& params, const std::vector<policy::Clause>& clauses);
/// These readers also have the audience, which needs the schema.
Readers readers_of(const Public& key, const std::vector<policy::Clause>& clauses);
/// Throws Cause::damaged.
std::vector<policy::Clause> read_clauses(file::Reader& reader, const math::Params& params);
/// Throws Cause::request if the policy takes too many.
std::vector<policy::Clause> clauses_of(const Public& key, const Policy& policy);
void encrypt_for(Engine& engine, const Public& key, const std::vector<policy::Clause>& clauses, Source& in,
                 Sink& out, const EncryptSettings& settings);
file::Value describe_cover(const Schema& schema, const std::vector<policy::Clause>& clauses);

}  // namespace latcrypt::api::cpabe
