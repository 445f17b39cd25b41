#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "authority/history.hpp"
#include "latcrypt/ledger.hpp"

namespace latcrypt::authority {

/// The inside of a KeyRequest.
struct RequestFields {
  std::string holder;
  std::optional<Policy> policy;
  bool all = false;
  std::optional<std::vector<std::string>> attributes;
  std::optional<std::string> identity;
};

/// Returns a holder's name as a ledger stores it. Throws Cause::request.
std::string holder_name(std::string_view typed);
/// Throws Cause::request unless this is a master key of a scheme that has ledgers.
void expect_master(const SecretKey& key);

struct NewKey {
  SecretKey key;
  Rights rights;
};

/// With an `issue`, the key's header holds it.
NewKey make_key(Context& context, const SecretKey& master, const RequestFields& request,
                const std::optional<api::Issue>& issue);

}  // namespace latcrypt::authority
