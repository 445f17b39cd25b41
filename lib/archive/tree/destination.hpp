#pragma once

#include <exception>
#include <functional>
#include <string>

#include "archive/tree/entry.hpp"
#include "archive/tree/libarchive.hpp"
#include "file/io.hpp"

namespace latcrypt::api::tree {

/// This is where an opened tree goes. It gets all the entries, then each in turn, and then finish().
class Destination {
 public:
  virtual ~Destination() = default;

  /// The entries last until finish().
  virtual void begin(const Entries& entries) = 0;
  /// A file's content follows, in calls of write().
  virtual void begin_entry(const Entry& entry) = 0;
  virtual void write(ByteView bytes) = 0;
  virtual void end_entry() = 0;
  virtual void finish() = 0;
};

/// Describes the entry to libarchive under another path, and without its setuid and setgid bits.
void describe(const Entry& entry, const std::string& path, ::archive_entry* description);

/// Writes GNU's tar format, the one that keeps names as bytes whatever the locale.
class TarStream final : public Destination {
 public:
  explicit TarStream(Sink& sink);
  ~TarStream() override;

  void begin(const Entries& /*entries*/) override {}
  void begin_entry(const Entry& entry) override;
  void write(ByteView bytes) override;
  void end_entry() override;
  void finish() override;

 private:
  static la_ssize_t pass_on(::archive* handle, void* self, const void* bytes, std::size_t size);
  void check(la_ssize_t result);

  file::Output out_;
  std::exception_ptr failure_;
  bool abandoned_ = false;
  Owned<::archive_entry> description_;
  Owned<::archive> tar_;
};

}  // namespace latcrypt::api::tree
