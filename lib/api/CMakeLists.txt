latcrypt_layer(api USES file policy backend cuda kpabe cpabe ibe gpv pre ipfe svm)
set_source_files_properties(engine.cpp PROPERTIES COMPILE_DEFINITIONS LATCRYPT_VERSION="${PROJECT_VERSION}")
