#pragma once

#include "pre/keys.hpp"

// This is the BV scheme of the paper's section 5, with the plaintext in the high bit. A ciphertext is one
// row, in coefficients, whose phase is floor(q/2) m + noise. Only the first `length` coefficients of c_0 are
// complete, and no other may be sent.
namespace latcrypt::pre::bv {

using Ciphertext = Rows<Form::coeff>;

/// `encoded` is floor(q/2) m, for each plaintext m.
Ciphertext encrypt(const EncryptionKey& key, CoeffsView encoded, std::size_t length, const RowCoins& coins);

Coeffs phase(const DecryptionKey& key, Ciphertext&& in);

/// Returns encryptions of s g_i under the recipient's public key. The paper's key is gamma_i - s g_i for a
/// published gamma_i, which hands s to the proxy.
Ntt switch_matrix(const DecryptionKey& delegator, const EncryptionKey& recipient, const RowCoins& coins);

/// Switches the key. The result is a function of the key and the input.
Ciphertext reencrypt(const SwitchKey& key, Ciphertext&& in);

/// Switches the key, and adds a fresh encryption of zero and the flood, which hide what the noise says about
/// the keys.
Ciphertext reencrypt_flooding(const SwitchKey& key, Ciphertext&& in, std::size_t length,
                              const RowCoins& coins, const Stream& flood);

}  // namespace latcrypt::pre::bv
