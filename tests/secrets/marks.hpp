#pragma once

#include <span>
#include <string>

#include "latcrypt/keys.hpp"

// Memcheck reports every branch and address that depends on undefined memory, and follows it through all
// arithmetic. So a secret is marked as undefined, though it keeps its value.
//
// In this program, all that the system's generator gives is marked, and declassify() takes the mark off.
namespace latcrypt::test {

void mark(std::span<const std::byte> secret);

/// Takes the mark off a result, so that it can be compared. The test fails if it had none: the secrets would
/// then not have reached the code that made it.
void reveal(std::span<const std::byte> result);

template <class Values>
Values marked(Values secret) {
  mark(std::as_bytes(std::span(secret)));
  return secret;
}

template <class Values>
Values revealed(Values result) {
  reveal(std::as_bytes(std::span(result)));
  return result;
}

/// Returns a key of tests/frozen, after saving and loading it with its secret marked.
SecretKey marked_key(const std::string& name);

}  // namespace latcrypt::test
