latcrypt_layer(base LIBRARIES OpenSSL::Crypto PkgConfig::utf8proc Threads::Threads)
