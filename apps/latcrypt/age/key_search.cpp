#include "age/key_search.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <optional>

#include "age/facts.hpp"
#include "files/paths.hpp"
#include "latcrypt/file.hpp"
#include "latcrypt/keyring.hpp"

namespace latcrypt::cli::age {
namespace {

constexpr const char* kFolderVariable = "LATCRYPT_KEYS";

std::string key_folder() {
  const char* folder = std::getenv(kFolderVariable);
  return folder == nullptr ? "" : folder;
}

/// Lists the folder's files of one kind by name, but a namesake of the key first.
std::vector<std::string> files_in_folder(const KeyPlace& key, std::string_view kind) {
  const std::string folder = key_folder();
  if (folder.empty()) return {};
  // age starts a plugin in the temporary folder, where anyone may have left files.
  if (!folder.starts_with('/'))
    throw Error(Cause::request, std::string(kFolderVariable) + " must be an absolute path");
  std::vector<std::string> paths;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(folder, failure), end; entry != end;
       entry.increment(failure)) {
    if (!is_regular_file(entry->path())) continue;
    try {
      FileSource in(entry->path());
      if (outline(in).kind == kind) paths.push_back(entry->path());
    } catch (const Error&) {
      // Among files of any kind, one that cannot be read matters only if it may list a revocation.
      if (kind == "public-key" && entry->path().filename() == std::filesystem::path(key.path).filename())
        throw;
    }
  }
  if (failure)
    throw file_error(Cause::system, folder, failure.message() + " (" + kFolderVariable + ")",
                     failure.value());
  std::ranges::sort(paths);
  // Clang 14 cannot compile ranges::stable_partition().
  std::stable_partition(paths.begin(), paths.end(), [&](const std::filesystem::path& path) {
    return path.filename() == std::filesystem::path(key.path).filename();
  });
  return paths;
}

DetailedError not_found(const KeyPlace& key, const std::string& noun) {
  const std::string way_out = key_folder().empty()
                                  ? std::string("; set ") + kFolderVariable + " to a folder that has the key"
                                  : std::string(", nor is the key in the folder of ") + kFolderVariable;
  if (!is_regular_file(key.path))
    return file_error(Cause::system, key.path, "no such file" + way_out, ENOENT);
  return file_error(Cause::authority, key.path,
                    "is not " + noun + " of the authority " + key.authority.substr(0, 16) + way_out);
}

bool is_user_key_for(const KeyPlace& identity, const std::string& path) {
  const Facts facts = Facts::of(FileSource(path));
  return facts.kind == "user-key" && facts.authority == identity.authority;
}

}  // namespace

PublicKey find_public_key(const Recipient& recipient) {
  std::vector<std::string> paths = files_in_folder(recipient.key, "public-key");
  // To open a pipe or a device could block for ever.
  if (is_regular_file(recipient.key.path)) paths.insert(paths.begin(), recipient.key.path);

  std::optional<PublicKey> newest;
  std::string newest_path;
  std::uint32_t revision = 0;
  for (const std::string& path : paths) {
    // The facts are taken from the key in memory, since the file may be replaced between two readings.
    const PublicKey key = PublicKey::load(FileSource(path));
    MemorySink saved;
    key.save(saved);
    const Facts facts = Facts::of(MemorySource(saved.bytes()));
    if (facts.authority != recipient.key.authority || (newest && facts.revision <= revision)) continue;
    newest = key;
    newest_path = path;
    revision = facts.revision;
  }
  if (!newest) throw not_found(recipient.key, "the public key");
  if (revision < recipient.revision) {
    throw file_error(Cause::request, newest_path,
                     "is older than the recipient, and lacks a revocation; fetch revision " +
                         std::to_string(recipient.revision) + " or a later one");
  }
  return *newest;
}

std::vector<std::string> find_user_keys(const KeyPlace& identity) {
  if (is_regular_file(identity.path) && is_user_key_for(identity, identity.path)) return {identity.path};
  std::vector<std::string> keys;
  std::optional<DetailedError> damage;
  for (const std::string& path : files_in_folder(identity, "user-key")) {
    try {
      if (is_user_key_for(identity, path)) keys.push_back(path);
    } catch (const Error& error) {
      damage.emplace(error);
    }
  }
  if (keys.empty()) throw damage ? *damage : not_found(identity, "a user's key");
  return keys;
}

}  // namespace latcrypt::cli::age
