#include "system/service.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace latcrypt::cli {
namespace {

constexpr unsigned kSecondsToStop = 30;

std::atomic<int> stop_signal{0};
std::atomic<unsigned> seconds_since_stop{0};
/// The count rises at the start and at the end of each write, so it is odd during one.
std::atomic<unsigned> write_count{0};
std::atomic<unsigned> earlier_write_count{0};

// Neither a stalled reader nor a long plan may keep the process alive.
void check_each_second(int /*signal*/) {
  const unsigned count = write_count;
  if (earlier_write_count.exchange(count) == count && count % 2 == 1) _exit(EXIT_SUCCESS);
  if (++seconds_since_stop == kSecondsToStop) die_of(stop_signal);
  alarm(1);
}

void request_stop(int signal) {
  if (stop_signal.exchange(signal) != 0) die_of(signal);
  earlier_write_count = write_count.load();
  std::signal(SIGALRM, check_each_second);
  alarm(1);
}

}  // namespace

StopRequest::StopRequest() : caught_(request_stop) {}
bool StopRequest::made() { return stop_signal != 0; }

AbandonableWrite::AbandonableWrite() { ++write_count; }
AbandonableWrite::~AbandonableWrite() { ++write_count; }

void announce_ready() { std::fputs("ready\n", stderr); }

}  // namespace latcrypt::cli
