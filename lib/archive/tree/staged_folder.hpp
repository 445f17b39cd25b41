#pragma once

#include <mutex>
#include <string>

#include "archive/tree/destination.hpp"
#include "archive/tree/merge.hpp"
#include "core/engine.hpp"

namespace latcrypt::api::tree {

/// Restores a tree whole or not at all. It is written into a private, hidden folder, in which nothing else
/// can lie in wait, and finish() moves it into place.
class StagedFolder final : public Destination {
 public:
  /// The folder at `path`, and its parents, need not exist. Nothing is touched before begin().
  explicit StagedFolder(std::string path) : path_(std::move(path)) {}
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;
  ~StagedFolder() override { remove_stage(); }

  MergeRules& rules() { return rules_; }
  /// Says whether the file system refused a mode or a time.
  [[nodiscard]] bool lost_metadata() const { return lost_metadata_; }

  void begin(const Entries& entries) override;
  void begin_entry(const Entry& entry) override;
  void write(ByteView bytes) override;
  void end_entry() override;
  void finish() override;

  /// Removes what is staged, after a failure.
  void clear();
  /// This also fails every later call. Any thread may call it.
  void cancel();

 private:
  [[nodiscard]] std::unique_lock<std::mutex> lock();
  void make_stage();
  void add(const Entry& entry);
  void check(int result);
  [[nodiscard]] std::string name_of(const Entry& entry) const;
  bool move_new_folder();
  void remove_stage();

  std::string path_;
  MergeRules rules_;
  std::mutex mutex_;
  bool cancelled_ = false;
  bool lost_metadata_ = false;
  /// `base_` is the output folder or else its nearest parent that exists, and `missing_` is the rest.
  std::string base_;
  std::string missing_;
  /// The hidden folder is in `base_`, so that a rename reaches it. The tree grows in `top_`, within it.
  std::string stage_;
  std::string top_;
  const Entries* entries_ = nullptr;
  const Entry* current_ = nullptr;
  Owned<::archive_entry> description_;
  Owned<::archive> disk_;
};

}  // namespace latcrypt::api::tree
