latcrypt_layer(lattice USES base ring backend)

# Where the target has FMA, GCC 12's vectoriser fuses complex products in spite of -ffp-contract=off.
target_compile_options(latcrypt_lattice PRIVATE -fno-tree-vectorize)
