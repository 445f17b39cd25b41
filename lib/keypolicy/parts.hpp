#pragma once

#include "keypolicy/construction.hpp"

// From a handle to its construction's interface. Each function throws Cause::request for a file of another
// scheme or kind.
namespace latcrypt::keypolicy {

const PublicPart& public_part(const PublicKey& key);
const MasterPart& master_part(const SecretKey& key);
const UserPart& user_part(const SecretKey& key);
/// Takes a master key or a user's.
const OpeningPart& opening_part(const SecretKey& key);
const PlanPart& plan_part(const Plan& plan);

}  // namespace latcrypt::keypolicy
