#pragma once

#include "pre/keys.hpp"

// This is the Ring-GSW scheme of the paper's section 6. A ciphertext of m is 2k rows in transform form: for
// each entry g_i of the gadget, a top row Z + (m g_i, 0) and then a bottom row Z + (0, m g_i). Each Z is
// twice a fresh encryption of zero, so the noise is even and vanishes modulo 2. Several ciphertexts lie one
// after the other.
namespace latcrypt::pre::gsw {

using Ciphertext = Rows<Form::ntt>;

/// `encoded` is floor(q/2) m, for each plaintext m.
Ciphertext encrypt(const EncryptionKey& key, Coeffs&& encoded, const RowCoins& coins);

/// Returns floor(q/2) m + noise, for each ciphertext.
Coeffs phase(const DecryptionKey& key, const Ciphertext& in);

/// Returns encryptions of 1 and of the delegator's s under the recipient's public key.
Ntt switch_matrix(const DecryptionKey& delegator, const EncryptionKey& recipient, const RowCoins& coins);

/// Each top row gives a new top row and a new bottom row.
Ciphertext reencrypt(const SwitchKey& key, const Ciphertext& in);

Ciphertext add(Ciphertext&& left, const Ciphertext& right);

/// Returns G^-1(left) right, for one ciphertext on the right.
Ciphertext multiply(const Algebra& algebra, const Params& params, Ciphertext&& left, const Ciphertext& right);

}  // namespace latcrypt::pre::gsw
