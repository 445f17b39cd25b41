latcrypt_layer(cpabe USES base ring backend lattice table policy)
