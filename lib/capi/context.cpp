#include <array>
#include <cerrno>
#include <cstring>

#include "capi/boundary.hpp"
#include "latcrypt/printable.hpp"

using namespace latcrypt;
using namespace latcrypt::capi;

namespace {

constexpr unsigned kMostThreads = 1024;

ContextOptions reporting_to(const latcrypt_context& context, ContextOptions options) {
  options.progress = [&context](const Progress& progress) {
    if (context.on_progress == nullptr) return;
    const std::string stage(progress.stage);
    if (context.on_progress(context.progress_user, stage.c_str(), progress.done, progress.total) != 0)
      throw Error(Cause::system, "the callback for progress has abandoned the call", ECANCELED);
  };
  return options;
}

}  // namespace

latcrypt_context::latcrypt_context(ContextOptions options) : value(reporting_to(*this, std::move(options))) {
  value.on_warning([this](const Error& warning) { warn(warning); });
}

void latcrypt_context::warn(const Error& warning) const {
  if (on_warning != nullptr)
    on_warning(warning_user, static_cast<int>(warning.reason()), printable(warning.what()).c_str());
}

const char* latcrypt_version(void) { return LATCRYPT_VERSION; }

latcrypt_status latcrypt_context_new(latcrypt_backend backend, unsigned device, unsigned threads,
                                     latcrypt_context** context) {
  constexpr std::array kChoices{BackendChoice::automatic, BackendChoice::cpu, BackendChoice::cuda,
                                BackendChoice::reference};
  if (context == nullptr) return LATCRYPT_REQUEST;
  *context = nullptr;
  // C may pass any int, which C++ must not read as the enum.
  unsigned choice = 0;
  static_assert(sizeof choice == sizeof backend);
  std::memcpy(&choice, &backend, sizeof choice);
  if (choice >= kChoices.size() || threads > kMostThreads) return LATCRYPT_REQUEST;
  try {
    *context = new latcrypt_context({.backend = kChoices[choice], .threads = threads, .device = device});
    return LATCRYPT_OK;
  } catch (const Error& error) {
    return static_cast<latcrypt_status>(error.cause());
  } catch (const std::exception&) {
    return LATCRYPT_SYSTEM;
  }
}

void latcrypt_context_free(latcrypt_context* context) { delete context; }

const char* latcrypt_error_message(const latcrypt_context* context) {
  return context == nullptr ? "there is no context" : context->message.c_str();
}

const char* latcrypt_error_subject(const latcrypt_context* context) {
  return context == nullptr ? "" : context->subject.c_str();
}

int latcrypt_error_reason(const latcrypt_context* context) {
  return context == nullptr ? 0 : context->reason;
}

int latcrypt_error_errno(const latcrypt_context* context) {
  return context == nullptr ? 0 : context->system_code;
}

latcrypt_status latcrypt_on_warning(latcrypt_context* context, latcrypt_warning_fn callback, void* user) {
  return guarded(context, [&](Context&) {
    context->on_warning = callback;
    context->warning_user = user;
  });
}

latcrypt_status latcrypt_on_progress(latcrypt_context* context, latcrypt_progress_fn callback, void* user) {
  return guarded(context, [&](Context&) {
    context->on_progress = callback;
    context->progress_user = user;
  });
}
