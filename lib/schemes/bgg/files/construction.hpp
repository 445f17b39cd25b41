#pragma once

#include "keypolicy/construction.hpp"

namespace latcrypt::bgg {

/// The scheme `kpabe`: the ciphertexts of Boneh et al., "Fully Key-Homomorphic Encryption, Arithmetic Circuit
/// ABE and Compact Garbled Circuits", under a decision diagram.
const keypolicy::Construction& construction();

}  // namespace latcrypt::bgg
