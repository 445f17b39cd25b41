latcrypt_layer(base LIBRARIES OpenSSL::Crypto Threads::Threads)
