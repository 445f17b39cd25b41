#pragma once

#include <csignal>

namespace latcrypt {

/// While this object lasts, its thread takes no signal. A thread started meanwhile never takes one. Every
/// worker starts so, since a signal must not reach it while another thread blocks signals around a file.
class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace latcrypt
