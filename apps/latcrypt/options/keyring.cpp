#include "options/keyring.hpp"

#include <algorithm>
#include <filesystem>

#include "files/paths.hpp"
#include "latcrypt/keyring.hpp"
#include "latcrypt/kpabe.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

bool serves(const Outline& key, Keyring::Use use) {
  if (use == Keyring::Use::subscribe)
    return key.kind == "user-key" && std::ranges::count(kpabe::schemes(), key.scheme) != 0;
  if (key.kind == "master-key") return use == Keyring::Use::reseal;
  return key.kind == "user-key" || (key.kind == "secret-key" && key.scheme != "gpv");
}

// The header decides, so that nobody is asked for the passphrase of a key that would not be used.
bool holds_key_for(const std::string& path, Keyring::Use use) {
  try {
    FileSource in(path);
    return serves(outline(in), use);
  } catch (const Error& error) {
    if (error.cause() != Cause::request || path.ends_with(".key"))
      console::warning(std::string(error.what()) + "; it is not used as a key");
    return false;
  }
}

}  // namespace

Keyring::Keyring(Session& session, Use use) {
  if (!session.args().has(kKeys)) keys_.push_back(session.secret_key());
  for (const std::string& path : session.args().values(kKeys)) {
    if (is_folder(path)) {
      add_folder(session, path, use);
    } else {
      keys_.push_back(session.secret_key(session.open(kKeys, path)));
    }
  }
}

void Keyring::add_folder(Session& session, const std::string& folder, Use use) {
  std::vector<std::string> paths;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(folder, failure), end; entry != end;
       entry.increment(failure))
    if (is_regular_file(entry->path())) paths.push_back(entry->path());
  if (failure) throw file_error(Cause::system, folder, failure.message(), failure.value());
  std::ranges::sort(paths);
  std::erase_if(paths, [&](const std::string& path) { return !holds_key_for(path, use); });
  if (paths.empty())
    throw file_error(Cause::request, folder, "this folder holds no key that can be used here");
  for (const std::string& path : paths) {
    // The session does not keep these open, since a folder may hold more keys than there are descriptors.
    FileSource in = session.open_briefly(path);
    keys_.push_back(session.secret_key(in));
  }
}

}  // namespace latcrypt::cli
