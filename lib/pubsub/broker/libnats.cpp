#include "pubsub/broker/libnats.hpp"

#include <dlfcn.h>

#include <string>

#include "latcrypt/error.hpp"

namespace latcrypt::pubsub {
namespace {

void* loaded(void* result) {
  if (result == nullptr) throw Error(Cause::system, std::string("pub/sub needs libnats: ") + dlerror());
  return result;
}

}  // namespace

void* find_in_libnats(const char* function) {
  static void* const library = loaded(dlopen(LATCRYPT_LIBNATS, RTLD_NOW | RTLD_LOCAL));
  return loaded(dlsym(library, function));
}

}  // namespace latcrypt::pubsub
