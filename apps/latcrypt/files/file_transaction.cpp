#include "files/file_transaction.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "files/paths.hpp"
#include "latcrypt/file.hpp"
#include "system/process.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

void check_call(int result, const std::filesystem::path& path) {
  if (const int code = errno; result != 0) throw file_error(Cause::system, path, std::strerror(code), code);
}

/// Returns an empty text if there is no file.
std::string identity_of(const std::filesystem::path& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return "";
  return std::to_string(status.st_ino) + " " + std::to_string(status.st_size) + " " +
         std::to_string(status.st_mtim.tv_sec) + "." + std::to_string(status.st_mtim.tv_nsec);
}

bool is_there(const std::filesystem::path& path) { return !identity_of(path).empty(); }

// Some file systems cannot synchronise a folder, and one that cannot be read can still be written to.
void sync_folder(const std::filesystem::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  const int code = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  if (code != 0 && code != EINVAL) throw file_error(Cause::system, folder, std::strerror(code), code);
}

[[noreturn]] void refuse_taken(const std::string& place) {
  throw file_error(Cause::request, place, "exists already; --force overwrites it", EEXIST);
}

}  // namespace

FileTransaction::FileTransaction(const std::string& marker, bool overwrite)
    : marker_(resolved(marker)),
      journal_(folder_for(marker_) / "journal"),
      overwrite_(overwrite),
      lock_(marker) {
  recover();
  add(marker);
}

FileTransaction::~FileTransaction() {
  try {
    undo();
    clean_up();
  } catch (const std::exception&) {
    // The journal stays, so the next run tries again.
  }
}

std::filesystem::path FileTransaction::folder_for(const std::filesystem::path& place) const {
  constexpr std::size_t kLongestName = 200;
  return place.parent_path() / (".latcrypt-draft-" + marker_.filename().string().substr(0, kLongestName));
}

std::string FileTransaction::add(const std::string& place) {
  const std::filesystem::path target = resolved(place);
  if (is_there(target) && !is_regular_file(target))
    throw file_error(Cause::request, place, "is not a regular file");
  if (is_there(target) && !overwrite_) refuse_taken(place);
  const std::filesystem::path folder = folder_for(target);
  if (!folders_.contains(folder)) {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
    check_call(mkdir(folder.c_str(), 0700), place);
    folders_.insert(folder);
  }
  moves_.push_back(
      {target, folder / (std::to_string(moves_.size()) + "-" + target.filename().string().substr(0, 200))});
  return moves_.back().draft;
}

// The journal names files to remove, so it is believed only in a folder that nobody else could have made.
void FileTransaction::recover() {
  struct stat status {};
  if (lstat(journal_.parent_path().c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
      status.st_uid != geteuid())
    return;
  std::ifstream in(journal_, std::ios::binary);
  for (std::string place, draft, identity;
       std::getline(in, place, '\0') && std::getline(in, draft, '\0') && std::getline(in, identity, '\0');) {
    moves_.push_back({place, draft, identity});
    folders_.insert(folder_for(place));
  }
  folders_.insert(journal_.parent_path());
  undo();
  clean_up();
}

void FileTransaction::write_journal() {
  std::string text;
  for (Move& move : moves_) {
    move.identity = identity_of(move.draft);
    for (const std::string& field : {move.place.string(), move.draft.string(), move.identity})
      text += field + '\0';
  }
  FileSink out(journal_, {.secret = true});
  out.write(bytes_of(text));
  out.commit();
}

void FileTransaction::commit() {
  const DeferredSignals deferred;
  write_journal();
  const auto sync_places = [&] {
    for (const std::filesystem::path& folder : folders_) sync_folder(folder.parent_path());
  };
  try {
    sync_places();
    // An old marker goes first, so that it never stands beside new files.
    for (const Move& move : moves_) {
      if (!is_there(move.place)) continue;
      if (!overwrite_) refuse_taken(move.place);
      check_call(rename(move.place.c_str(), move.replaced().c_str()), move.place);
    }
    const auto put = [](const Move& move) {
      check_call(rename(move.draft.c_str(), move.place.c_str()), move.place);
    };
    std::for_each(moves_.begin() + 1, moves_.end(), put);
    sync_places();
    put(moves_.front());
  } catch (const Error&) {
    undo();
    clean_up();
    throw;
  }
  // The files are in place by now, so nothing that follows is a failure.
  try {
    sync_places();
  } catch (const Error& error) {
    console::warning(error.what());
  }
  clean_up();
}

// If a file that has moved was changed since, somebody has taken the files into use, and they stay.
void FileTransaction::undo() const {
  if (moves_.empty() || !is_there(moves_.front().draft) || !is_there(journal_)) return;
  const auto is_ours = [](const Move& move) { return identity_of(move.place) == move.identity; };
  const auto was_changed = [&](const Move& move) {
    return !is_there(move.draft) && is_there(move.place) && !is_ours(move);
  };
  if (std::ranges::any_of(moves_, was_changed)) return;
  for (const Move& move : moves_) {
    if (is_ours(move)) check_call(rename(move.place.c_str(), move.draft.c_str()), move.place);
  }
  for (auto move = moves_.rbegin(); move != moves_.rend(); ++move) {
    if (is_there(move->replaced()) && !is_there(move->place))
      check_call(rename(move->replaced().c_str(), move->place.c_str()), move->place);
  }
}

void FileTransaction::clean_up() {
  unlink(journal_.c_str());
  std::error_code ignored;
  for (const std::filesystem::path& folder : folders_) std::filesystem::remove_all(folder, ignored);
  moves_.clear();
  folders_.clear();
}

}  // namespace latcrypt::cli
