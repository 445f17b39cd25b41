#include "pubsub/broker/tls.hpp"

#include <fcntl.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include "base/openssl.hpp"
#include "latcrypt/error.hpp"
#include "pubsub/broker/libnats.hpp"

namespace latcrypt::pubsub {
namespace {

thread_local SSL_CTX** hooked_context = nullptr;

// libnats makes the socket blocking for the handshake only, and sets no deadline for it.
void limit_handshake(const SSL* ssl, int event, int result) {
  const int socket = LIBNATS(SSL_get_fd)(ssl);
  if (event == SSL_CB_HANDSHAKE_START) {
    const timeval limit{.tv_sec = kConnectTimeout.count(), .tv_usec = 0};
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  } else if (event == SSL_CB_CONNECT_EXIT && result < 0 &&
             BIO_should_retry(LIBNATS(SSL_get_rbio)(ssl)) != 0 &&
             (fcntl(socket, F_GETFL) & O_NONBLOCK) == 0) {
    ERR_raise(ERR_LIB_BIO, BIO_R_CONNECT_TIMEOUT);
  }
}

void on_new_context(void* context, void* /*data*/, CRYPTO_EX_DATA* /*all*/, int /*index*/, long /*number*/,
                    void* /*pointer*/) {
  if (hooked_context == nullptr) return;
  *hooked_context = static_cast<SSL_CTX*>(context);
  LIBNATS(SSL_CTX_set_info_callback)(*hooked_context, limit_handshake);
}

}  // namespace

// OpenSSL calls the constructor of each "ex data" index for every context that the process makes.
TlsContextHook::TlsContextHook() {
  static const int index = SSL_CTX_get_ex_new_index(0, nullptr, on_new_context, nullptr, nullptr);
  check_openssl(index < 0 ? 0 : 1);
  hooked_context = &context_;
}

TlsContextHook::~TlsContextHook() { hooked_context = nullptr; }

void TlsContextHook::drop_system_authorities() const {
  if (context_ == nullptr)
    throw Error(Cause::unavailable, "libnats has an OpenSSL of its own, so it would trust other authorities");
  X509_STORE* empty = X509_STORE_new();
  check_openssl(empty == nullptr ? 0 : 1);
  LIBNATS(SSL_CTX_set_cert_store)(context_, empty);
}

}  // namespace latcrypt::pubsub
