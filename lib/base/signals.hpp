#pragma once

#include <csignal>

namespace latcrypt {

/// While this object lasts, its thread takes no signal, and a thread that it starts never takes one. The
/// workers of ThreadPool and BlockQueue start so. Otherwise a signal could end the process through one of
/// them while the caller blocks signals around a temporary file.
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
