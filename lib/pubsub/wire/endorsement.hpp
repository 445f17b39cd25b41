#pragma once

#include <string>
#include <vector>

#include "latcrypt/context.hpp"
#include "latcrypt/keys.hpp"

// An endorsement is a batch's GPV signature, which says who the publisher of a run is.
namespace latcrypt::pubsub {

/// These throw Cause::request for a key of another scheme.
void expect_signer(const SecretKey& key);
void expect_signer(const PublicKey& key);

Bytes endorse(Context& context, const SecretKey& key, ByteView statement);

/// Returns the fingerprint of the one of `keys` that signed. Throws Cause::denied or Cause::damaged if none
/// did.
std::string endorser(Context& context, const std::vector<PublicKey>& keys, ByteView statement,
                     ByteView endorsement);

}  // namespace latcrypt::pubsub
