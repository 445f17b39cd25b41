// The fortified longjmp refuses to change stacks.
#undef _FORTIFY_SOURCE

#include "emulator/fibre.hpp"

#include <ucontext.h>

namespace latcrypt::emulator {
namespace {

Fibre* running = nullptr;
jmp_buf scheduler;

}  // namespace

// Only the first switch uses a context: each of those costs a system call, and a jump costs none.
Fibre::Fibre() {
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {.ss_sp = stack_.get(), .ss_flags = 0, .ss_size = kStackBytes};
  context.uc_link = nullptr;
  makecontext(&context, serve, 0);
  running = this;
  if (_setjmp(scheduler) == 0) setcontext(&context);
}

void Fibre::serve() {
  for (;;) {
    pause();
    (*running->body_)();
    running->body_ = nullptr;
  }
}

void Fibre::start(const std::function<void()>& body) {
  body_ = &body;
  resume();
}

void Fibre::resume() {
  running = this;
  if (_setjmp(scheduler) == 0) _longjmp(paused_, 1);
}

void Fibre::pause() {
  if (_setjmp(running->paused_) == 0) _longjmp(scheduler, 1);
}

}  // namespace latcrypt::emulator
