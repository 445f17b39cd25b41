#include "capi/boundary.hpp"

#include <cerrno>
#include <new>
#include <system_error>

#include "latcrypt/printable.hpp"

namespace latcrypt::capi {

latcrypt_status record_failure(latcrypt_context& context) noexcept {
  try {
    try {
      throw;
    } catch (const Error& error) {
      context.message = printable(error.what());
      context.subject = error.subject();
      context.reason = static_cast<int>(error.reason());
      context.system_code = error.system_code();
      return static_cast<latcrypt_status>(error.cause());
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      context.message = printable(error.what());
    } catch (...) {
      context.message = "a callback has thrown an exception";
    }
  } catch (const std::bad_alloc&) {
    // So short a string needs no memory of its own.
    context.message = "out of memory";
    context.system_code = ENOMEM;
  }
  return LATCRYPT_SYSTEM;
}

void refuse(const std::string& message) { throw Error(Cause::request, message); }

void callback_failed(const std::string& callback, int system_code) {
  if (system_code < 0) {
    throw Error(Cause::system,
                "the callback that " + callback + " failed: it returned " + std::to_string(system_code) +
                    ", which is no errno",
                EIO);
  }
  throw Error(Cause::system,
              "the callback that " + callback + " failed: " + std::generic_category().message(system_code),
              system_code);
}

Source& value_of(latcrypt_source* source) {
  if (required(source, "the source")->is_used)
    refuse("a call has already read from this source; make a new one");
  return *source;
}

std::vector<std::string> list_of(const char* const* texts) {
  std::vector<std::string> list;
  for (; texts != nullptr && *texts != nullptr; ++texts) list.emplace_back(*texts);
  return list;
}

std::vector<SecretKey> keys_of(latcrypt_secret_key* const* keys, std::size_t count) {
  if (count == 0) refuse("no key was given");
  std::vector<SecretKey> values;
  for (const latcrypt_secret_key* key : std::span(required(keys, "the array of keys"), count))
    values.push_back(value_of(key));
  return values;
}

void expect_open(const latcrypt_sink* sink) {
  if (required(sink, "the sink")->state == latcrypt_sink::State::failed)
    refuse("a call that wrote to this sink has failed, so its bytes are void");
  if (sink->state == latcrypt_sink::State::committed) refuse("this sink has been committed");
}

}  // namespace latcrypt::capi
