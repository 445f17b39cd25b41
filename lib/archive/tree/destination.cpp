#include "archive/tree/destination.hpp"

namespace latcrypt::api::tree {

void describe(const Entry& entry, const std::string& path, ::archive_entry* description) {
  const Libarchive& lib = libarchive();
  const mode_t type = entry.type == Type::file ? AE_IFREG : entry.type == Type::link ? AE_IFLNK : AE_IFDIR;
  lib.archive_entry_clear(description);
  lib.archive_entry_copy_pathname(description, path.c_str());
  if (entry.type == Type::link) lib.archive_entry_copy_symlink(description, entry.target.c_str());
  lib.archive_entry_set_mode(description, type | (entry.mode & 01777U));
  lib.archive_entry_set_size(description, static_cast<la_int64_t>(entry.size));
  lib.archive_entry_set_mtime(description, entry.seconds, entry.nanoseconds);
}

TarStream::TarStream(Sink& sink)
    : out_(sink, /*armor=*/false),
      description_(own(libarchive().archive_entry_new())),
      tar_(own(libarchive().archive_write_new())) {
  check(libarchive().archive_write_set_format_gnutar(tar_.get()));
  // Without blocks, libarchive keeps no copy of the plaintext.
  check(libarchive().archive_write_set_bytes_per_block(tar_.get(), 0));
  check(libarchive().archive_write_open(tar_.get(), this, nullptr, pass_on, nullptr));
}

// Freeing the handle would pad the open file with zeros and end the stream, as if it were whole.
TarStream::~TarStream() { abandoned_ = true; }

la_ssize_t TarStream::pass_on(::archive* /*handle*/, void* self, const void* bytes, std::size_t size) {
  TarStream& stream = *static_cast<TarStream*>(self);
  if (stream.abandoned_ || stream.failure_) return -1;
  try {
    stream.out_.write({static_cast<const std::uint8_t*>(bytes), size});
    return static_cast<la_ssize_t>(size);
  } catch (...) {
    stream.failure_ = std::current_exception();
    return -1;
  }
}

void TarStream::check(la_ssize_t result) {
  if (failure_) std::rethrow_exception(failure_);
  if (result < 0) archive_failure(tar_.get(), "the tar stream");
}

void TarStream::begin_entry(const Entry& entry) {
  describe(entry, entry.path, description_.get());
  check(libarchive().archive_write_header(tar_.get(), description_.get()));
}

void TarStream::write(ByteView bytes) {
  check(libarchive().archive_write_data(tar_.get(), bytes.data(), bytes.size()));
}

void TarStream::end_entry() { check(libarchive().archive_write_finish_entry(tar_.get())); }

void TarStream::finish() {
  check(libarchive().archive_write_close(tar_.get()));
  out_.finish();
}

}  // namespace latcrypt::api::tree
