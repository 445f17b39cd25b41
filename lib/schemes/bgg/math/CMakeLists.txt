latcrypt_layer(bgg_math USES base ring backend lattice policy)
