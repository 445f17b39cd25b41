#pragma once

#include <memory>
#include <string>
#include <vector>

#include "capi/handles.hpp"
#include "latcrypt/error.hpp"

/// How every function of latcrypt.h checks its arguments, and keeps exceptions from its caller.
namespace latcrypt::capi {

/// Keeps the exception that is being handled in the context, and returns its cause.
latcrypt_status record_failure(latcrypt_context& context) noexcept;

/// Runs `body(Context&)`. It is a template since a std::function could throw before anything would catch
/// that.
template <class Body>
latcrypt_status guarded(latcrypt_context* context, const Body& body) noexcept {
  if (context == nullptr || context->is_busy.exchange(true)) return LATCRYPT_REQUEST;
  context->message.clear();
  context->subject.clear();
  context->reason = context->system_code = 0;
  latcrypt_status status = LATCRYPT_OK;
  try {
    body(context->value);
  } catch (...) {
    status = record_failure(*context);
  }
  context->is_busy = false;
  return status;
}

/// Throws Cause::request.
[[noreturn]] void refuse(const std::string& message);
/// Throws Cause::system, for a callback that has returned this errno.
[[noreturn]] void callback_failed(const std::string& callback, int system_code);

template <class T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) refuse(std::string(name) + " is NULL");
  return pointer;
}

/// These return what a handle stands for.
inline const Schema& value_of(const latcrypt_schema* schema) { return required(schema, "the schema")->value; }
inline const Policy& value_of(const latcrypt_policy* policy) { return required(policy, "the policy")->value; }
inline const PublicKey& value_of(const latcrypt_public_key* key) {
  return required(key, "the public key")->value;
}
inline const SecretKey& value_of(const latcrypt_secret_key* key) {
  return required(key, "the secret key")->value;
}
inline const Ledger& value_of(const latcrypt_ledger* ledger) { return required(ledger, "the ledger")->value; }
inline Ledger& value_of(latcrypt_ledger* ledger) { return required(ledger, "the ledger")->value; }
/// Refuses a source that a call has read from.
Source& value_of(latcrypt_source* source);

std::vector<std::string> list_of(const char* const* texts);
std::vector<SecretKey> keys_of(latcrypt_secret_key* const* keys, std::size_t count);
inline std::string text_or_empty(const char* text) { return text == nullptr ? "" : text; }

/// Runs `make(Context&)`, and hands its result over as a new handle.
template <class Handle, class Make>
latcrypt_status making(latcrypt_context* context, Handle** result, const Make& make) noexcept {
  if (result != nullptr) *result = nullptr;
  return guarded(context, [&](Context& inner) {
    required(result, "the place for the result");
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): guarded() catches it.
    *result = new Handle{make(inner)};
  });
}

/// The same for a `make` that returns two values. The caller gets both or neither.
template <class First, class Second, class Make>
latcrypt_status making(latcrypt_context* context, First** first, Second** second, const Make& make) noexcept {
  if (first != nullptr) *first = nullptr;
  if (second != nullptr) *second = nullptr;
  return guarded(context, [&](Context& inner) {
    required(first, "the place for a result");
    required(second, "the place for a result");
    const auto [one, other] = make(inner);
    auto held = std::make_unique<First>(one);
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): guarded() catches it.
    *second = new Second(other);
    *first = held.release();
  });
}

/// Throws unless the sink can still be written to.
void expect_open(const latcrypt_sink* sink);

/// Runs `body(Context&, Sink&)`. If that fails, the sink is spoilt, so a caller who overlooks the status does
/// not take a part for the whole.
template <class Body>
latcrypt_status writing(latcrypt_context* context, latcrypt_sink* sink, const Body& body) noexcept {
  const latcrypt_status status = guarded(context, [&](Context& inner) {
    expect_open(sink);
    body(inner, *sink->value);
  });
  if (status != LATCRYPT_OK && sink != nullptr && sink->state == latcrypt_sink::State::open)
    sink->state = latcrypt_sink::State::failed;
  return status;
}

}  // namespace latcrypt::capi
