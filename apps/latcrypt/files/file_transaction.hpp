#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "files/file_lock.hpp"

namespace latcrypt::cli {

/// Puts any number of files in place, all or none. They wait in hidden folders beside their places, and the
/// last to move is the *marker*. If a run is killed before the marker has moved, the next run for that marker
/// takes back the others.
class FileTransaction {
 public:
  FileTransaction(const std::string& marker, bool overwrite);
  FileTransaction(const FileTransaction&) = delete;
  FileTransaction& operator=(const FileTransaction&) = delete;
  /// Undoes what was not committed.
  ~FileTransaction();

  /// Refuses a place that is taken. Returns the path at which the caller must write that file, durably.
  std::string add(const std::string& place);
  [[nodiscard]] std::string marker_draft() const { return moves_.front().draft; }
  void commit();

 private:
  struct Move {
    std::filesystem::path place;
    std::filesystem::path draft;
    /// This tells the draft from any other file, also once it has moved.
    std::string identity{};

    [[nodiscard]] std::filesystem::path replaced() const { return draft.string() + ".old"; }
  };

  [[nodiscard]] std::filesystem::path folder_for(const std::filesystem::path& place) const;
  void recover();
  void write_journal();
  void undo() const;
  void clean_up();

  std::filesystem::path marker_;
  std::filesystem::path journal_;
  bool overwrite_;
  FileLock lock_;
  /// The marker's move is the first here.
  std::vector<Move> moves_;
  std::set<std::filesystem::path> folders_;
};

}  // namespace latcrypt::cli
