#include "archive/tree/libarchive.hpp"

#include <dlfcn.h>

#include "file/descriptor.hpp"
#include "latcrypt/error.hpp"
#include "latcrypt/printable.hpp"

namespace latcrypt::api::tree {
namespace {

static_assert(ARCHIVE_VERSION_NUMBER / 1000000 == 3, "every release 3 of libarchive has this file name");
constexpr const char* kLibraryName = "libarchive.so.13";

void* loaded(void* result) {
  if (result == nullptr) throw Error(Cause::system, std::string("folders need libarchive: ") + dlerror());
  return result;
}

Libarchive load_libarchive() {
  void* library = loaded(dlopen(kLibraryName, RTLD_NOW | RTLD_LOCAL));
#define LATCRYPT_LOAD(name) \
  reinterpret_cast<decltype(&::archive_##name)>(loaded(dlsym(library, "archive_" #name))),
  return {LATCRYPT_LIBARCHIVE_FUNCTIONS(LATCRYPT_LOAD)};
#undef LATCRYPT_LOAD
}

}  // namespace

const Libarchive& libarchive() {
  static const Libarchive functions = load_libarchive();
  return functions;
}

void archive_failure(::archive* handle, const std::string& name) {
  if (const int code = libarchive().archive_errno(handle); code > 0) file::system_failure(name, code);
  const char* message = libarchive().archive_error_string(handle);
  throw DetailedError(Error(Cause::system, printable(message != nullptr ? message : "libarchive failed")))
      .under(name);
}

}  // namespace latcrypt::api::tree
