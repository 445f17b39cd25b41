latcrypt_layer(bgg_files USES base ring backend lattice file table policy core keypolicy bgg_math)
