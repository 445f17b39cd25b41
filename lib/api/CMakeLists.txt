# A key-policy construction is a folder of lib/schemes that has files/ in it.
file(GLOB constructions CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/lib/schemes ${PROJECT_SOURCE_DIR}/lib/schemes/*/files)
list(TRANSFORM constructions REPLACE "/" "_")
find_package(fmt REQUIRED)
latcrypt_layer(api USES base ring backend lattice file table policy rows svm core keypolicy archive ${constructions} cpabe ibe gpv pre ipfe
               LIBRARIES fmt::fmt)
