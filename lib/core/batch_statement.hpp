#pragma once

#include <cstddef>
#include <string_view>

#include "base/hash.hpp"
#include "latcrypt/context.hpp"
#include "latcrypt/keys.hpp"

// A publisher endorses a batch by signing a short statement, under the same hash label as a file. Stored
// channels fix that label, so the statement's shape alone keeps the two uses apart.
namespace latcrypt::api {

/// A statement is this text and then a hash.
inline constexpr std::string_view kBatchStatementPrefix = "latcrypt pubsub batch\n";
inline constexpr std::size_t kBatchStatementBytes = kBatchStatementPrefix.size() + sizeof(Digest);

inline bool is_batch_statement(ByteView message) {
  return message.size() == kBatchStatementBytes && text_of(message).starts_with(kBatchStatementPrefix);
}

/// Returns a signature file for a statement, which gpv::sign() would refuse. It is defined in api/gpv.
Bytes sign_batch_statement(Context& context, const SecretKey& key, ByteView statement);

}  // namespace latcrypt::api
