latcrypt_layer(lattice USES backend)

# Where the target has FMA, GCC 12's vectoriser fuses complex products in spite of -ffp-contract=off.
target_compile_options(latcrypt_lattice PRIVATE -fno-tree-vectorize)
