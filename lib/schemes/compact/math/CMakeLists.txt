latcrypt_layer(compact_math USES base ring backend lattice policy)
