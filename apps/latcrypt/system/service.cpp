#include "system/service.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdio>

namespace latcrypt::cli {
namespace {

constexpr unsigned kSecondsToStop = 30;

std::atomic<bool> stop_requested{false};

void request_stop(int signal) {
  if (stop_requested.exchange(true)) die_of(signal);
  // A reader that has stalled, or a long plan, must not keep the process alive.
  alarm(kSecondsToStop);
}

}  // namespace

StopRequest::StopRequest() : caught_(request_stop) {}
bool StopRequest::made() { return stop_requested; }

void announce_ready() { std::fputs("ready\n", stderr); }

}  // namespace latcrypt::cli
