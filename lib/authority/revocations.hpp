#pragma once

#include <set>
#include <vector>

#include "authority/book.hpp"

// These functions need the book's lock.
namespace latcrypt::authority {

/// Returns what the ledger and the adopted public keys have revoked.
std::set<Serial> all_revoked(const Book& book);
/// Returns the public key of `master`, with those revocations.
PublicKey published_key(const Book& book, const SecretKey& master);
/// Enters the adopted revocations that the ledger lacks.
void enter_adopted(Book& book);

}  // namespace latcrypt::authority
