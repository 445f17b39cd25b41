#include "files/walk.hpp"

#include <algorithm>
#include <filesystem>

#include "files/batch.hpp"
#include "files/paths.hpp"
#include "latcrypt/keyring.hpp"

namespace latcrypt::cli {
namespace {

/// Returns why a regular file is no ciphertext, or nothing if it may be one.
std::string why_no_ciphertext(const std::filesystem::path& path) {
  if (path.filename().string().starts_with(".latcrypt-"))
    return "is a temporary file, which can be removed if no latcrypt is running";
  if (path.extension() == kCiphertextSuffix) return "";
  try {
    FileSource in(path);
    const std::string kind = outline(in).kind;
    return kind.ends_with("-key") || kind == "plan" || kind == "signature" ? "is no ciphertext" : "";
  } catch (const Error& error) {
    return error.cause() == Cause::request ? "is no ciphertext that this release knows" : "";
  }
}

void walk_below(const std::filesystem::path& top, const std::filesystem::path& below,
                const std::string& excluded, Walk& walk) {
  const std::filesystem::path folder = below.empty() ? top : top / below;
  std::vector<std::filesystem::directory_entry> entries;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(folder, failure), end; entry != end;
       entry.increment(failure))
    entries.push_back(*entry);
  if (failure) walk.failures.push_back(file_error(Cause::system, folder, failure.message(), failure.value()));
  std::sort(entries.begin(), entries.end());

  for (const std::filesystem::directory_entry& entry : entries) {
    const std::filesystem::path name = below / entry.path().filename();
    const std::filesystem::file_status status = entry.symlink_status(failure);
    if (std::filesystem::is_directory(status)) {
      if (!std::filesystem::equivalent(entry, excluded, failure)) walk_below(top, name, excluded, walk);
      continue;
    }
    // A link would lead the work out of the folder, and a pipe would stop it for ever.
    const bool is_special = !failure && !std::filesystem::is_regular_file(status);
    const std::string why = is_special ? "is a link, a pipe or a device" : why_no_ciphertext(entry);
    if (why.empty()) {
      walk.ciphertexts.push_back(name);
    } else {
      walk.passed_over.push_back(entry.path().string() + ": " + why);
    }
  }
}

}  // namespace

Walk walk_ciphertexts(const std::string& folder, const std::string& excluded) {
  Walk walk;
  walk_below(folder, {}, excluded, walk);
  return walk;
}

}  // namespace latcrypt::cli
