#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <memory>
#include <string>

namespace latcrypt::api::tree {

// clang-format off
#define LATCRYPT_LIBARCHIVE_FUNCTIONS(F)                                                                     \
  F(errno) F(error_string) F(free)                                                                           \
  F(read_disk_new) F(read_disk_set_behavior) F(read_disk_open) F(read_next_header2) F(read_disk_descend)     \
  F(write_new) F(write_set_format_gnutar) F(write_set_bytes_per_block) F(write_open)                         \
  F(write_disk_new) F(write_disk_set_options)                                                                \
  F(write_header) F(write_data) F(write_finish_entry) F(write_close)                                         \
  F(entry_new) F(entry_free) F(entry_clear) F(entry_pathname) F(entry_symlink) F(entry_stat) F(entry_size)   \
  F(entry_copy_pathname) F(entry_copy_symlink) F(entry_set_mode) F(entry_set_size) F(entry_set_mtime)

/// This has the functions that we call, with the types that libarchive's headers give them.
struct Libarchive {
#define LATCRYPT_MEMBER(name) decltype(&::archive_##name) archive_##name;
  LATCRYPT_LIBARCHIVE_FUNCTIONS(LATCRYPT_MEMBER)
#undef LATCRYPT_MEMBER
};
// clang-format on

/// Loads libarchive on first use, or throws Cause::system. Linking it, and with it libxml2 and ICU, would add
/// a millisecond to every run of every verb.
const Libarchive& libarchive();

struct Release {
  void operator()(::archive* handle) const { libarchive().archive_free(handle); }
  void operator()(::archive_entry* entry) const { libarchive().archive_entry_free(entry); }
};
template <class T>
using Owned = std::unique_ptr<T, Release>;

/// Takes what one of libarchive's `new` functions returned.
template <class T>
Owned<T> own(T* made) {
  if (made == nullptr) throw std::bad_alloc();
  return Owned<T>(made);
}

/// Throws the handle's last error as Cause::system, about the file of that name.
[[noreturn]] void archive_failure(::archive* handle, const std::string& name);

}  // namespace latcrypt::api::tree
