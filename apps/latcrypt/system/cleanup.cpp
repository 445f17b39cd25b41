#include "system/cleanup.hpp"

#include <semaphore.h>

#include <atomic>

namespace latcrypt::cli {
namespace {

sem_t cleanup_wakeup;
std::atomic<int> cleanup_signal{0};

}  // namespace

CleanupOnSignal::CleanupOnSignal(const std::function<void()>& clean_up) {
  sem_init(&cleanup_wakeup, 0, 0);
  watcher_ = std::thread([clean_up] {
    while (sem_wait(&cleanup_wakeup) != 0) continue;
    if (cleanup_signal == 0) return;
    clean_up();
    die_of(cleanup_signal);
  });
  caught_.emplace([](int signal) {
    cleanup_signal = signal;
    sem_post(&cleanup_wakeup);
  });
}

CleanupOnSignal::~CleanupOnSignal() {
  caught_.reset();
  sem_post(&cleanup_wakeup);
  watcher_.join();
}

}  // namespace latcrypt::cli
