#pragma once

#include <cstdint>
#include <ctime>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "latcrypt/archive.hpp"

namespace latcrypt::api::tree {
struct InputFields;
struct FilterFields;
struct ListedEntry;
class StagedFolder;
}  // namespace latcrypt::api::tree

/// A sealed tree is a folder in one file, of which each key opens its own files. It keeps their names, modes
/// and times, and empty folders and symbolic links, and hides them from other keys.
namespace latcrypt::tree {

/// This names a folder to seal, and gives its files their attributes.
class LATCRYPT_API Input : public Handle<api::tree::InputFields> {
 public:
  explicit Input(const std::string& path);

  /// The labels are a table whose column `path` has a file, a folder or a glob. Later rows override the cells
  /// that they fill. seal() reads the source, which must last until then.
  Input& labels(Source& table);
  /// A row that matches nothing then gives a warning, and not Reason::unmatched_label.
  Input& allow_unmatched(bool on = true);
  /// Leaves out the file that is now at this path, for an output that may lie within the folder.
  Input& leave_out(const std::string& path);
};

/// A file starts with the attributes of the settings, which the labels override.
///
/// Nothing reaches `out` unless every file has valid attributes. Pipes, sockets and devices are left out,
/// with a warning. A file that cannot be read, or that changes meanwhile, throws Cause::system.
LATCRYPT_API void seal(Context& context, const PublicKey& key, const archive::SealSettings& settings,
                       const Input& input, Sink& out);

/// A filter narrows what the keys open.
class LATCRYPT_API Filter : public Handle<api::tree::FilterFields> {
 public:
  Filter();

  /// Takes only what these paths or globs match, as in the labels. One that matches nothing throws
  /// Cause::request.
  Filter& only(std::vector<std::string> globs);
  /// Refuses, before anything is written, files that have more bytes than this in all.
  Filter& max_bytes(std::uint64_t bytes);
};

/// This is a file, a link or an empty folder.
class LATCRYPT_API Entry : public Handle<api::tree::ListedEntry> {
 public:
  enum class Type { file, folder, link };
  using Handle::Handle;

  /// The path is relative to the tree. It need not be UTF-8: pass it through printable() to show it.
  [[nodiscard]] const std::string& path() const;
  [[nodiscard]] Type type() const;
  /// Only a file has a size, and only a link has a target.
  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] const std::string& target() const;
  [[nodiscard]] unsigned mode() const;
  [[nodiscard]] std::timespec modified() const;
  /// Each is "name=value", as Input::attributes() takes them.
  [[nodiscard]] std::vector<std::string> attributes() const;
  /// Returns all this as a JSON object that is safe to print on a terminal.
  [[nodiscard]] std::string json() const;
};

/// Passes on what the keys open, sorted by path. It seeks past the files' contents, and so does not check
/// them. Errors are those of decrypt().
LATCRYPT_API void list(Context& context, std::span<const SecretKey> keys,
                       const archive::OpenSettings& settings, const Filter& filter, Source& in,
                       const std::function<void(const Entry&)>& take);

/// Writes what the keys open as a tar stream. As with decrypt(), damage may throw after a part of it.
LATCRYPT_API void write_tar(Context& context, std::span<const SecretKey> keys,
                            const archive::OpenSettings& settings, const Filter& filter, Source& in,
                            Sink& out);

/// This names a folder to restore into, which need not exist.
class LATCRYPT_API Output {
 public:
  explicit Output(const std::string& path);
  Output(Output&&) noexcept;
  Output& operator=(Output&&) noexcept;
  ~Output();

  /// Files and links that are in the way are then replaced, and do not throw Reason::file_in_the_way.
  Output& overwrite(bool on = true);
  /// The file that is now at this path, such as a key, is not replaced even so.
  Output& spare(const std::string& path);
  /// Removes at once what a restore() has written so far, and makes it and any later one throw. Another
  /// thread may call it, as on a signal; a signal handler may not.
  void cancel();

  /// For the library's own use.
  [[nodiscard]] api::tree::StagedFolder& folder() { return *folder_; }

 private:
  std::unique_ptr<api::tree::StagedFolder> folder_;
};

/// Restores what the keys open, whole or not at all. It writes nothing outside the folder, follows no link in
/// it, and sets no setuid or setgid bit. libarchive clears the process's umask for an instant at each file,
/// so other threads should create none meanwhile.
LATCRYPT_API void restore(Context& context, std::span<const SecretKey> keys,
                          const archive::OpenSettings& settings, const Filter& filter, Source& in,
                          Output& out);

}  // namespace latcrypt::tree
