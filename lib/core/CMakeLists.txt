latcrypt_layer(core USES base ring backend lattice cuda file table policy CALLS archive)
set_source_files_properties(engine.cpp PROPERTIES COMPILE_DEFINITIONS LATCRYPT_VERSION="${PROJECT_VERSION}")
