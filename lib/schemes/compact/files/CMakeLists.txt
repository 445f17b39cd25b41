latcrypt_layer(compact_files USES base ring backend lattice file table policy core keypolicy compact_math)
