#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "archive/container/reader.hpp"
#include "archive/tree/entry.hpp"

namespace latcrypt::api::tree {

class Destination;

struct FilterFields {
  std::vector<std::string> only{};
  std::uint64_t max_bytes = UINT64_MAX;
};

/// This is the part of a sealed tree that a reader opens, and that a filter leaves.
class OpenedTree {
 public:
  /// Reads the catalogs. Throws Cause::request if the file is a table.
  OpenedTree(latcrypt::archive::Reader& reader, const FilterFields& filter);

  [[nodiscard]] const Entries& entries() const { return entries_; }
  [[nodiscard]] const policy::Record& record(const Entry& leaf) const { return records_.at(leaf.envelope); }

  /// Reads the rest of the file. The destination is finished only if that is all sound.
  void write_to(Destination& destination);

 private:
  /// Each file that is not empty has an item.
  struct Item {
    std::uint32_t envelope;
    bool wanted;
  };

  [[nodiscard]] std::vector<bool> select(const std::vector<std::string>& globs) const;
  void narrow(const std::vector<bool>& wanted);
  void move_to_wanted_item();
  void copy_item(const Entry& entry, Destination& destination);

  latcrypt::archive::Reader& reader_;
  Entries entries_;
  std::map<std::uint32_t, policy::Record> records_;
  std::vector<Item> items_;
  std::size_t next_item_ = 0;
  bool is_narrowed_ = false;
  /// Only the first file's item shows that the catalogs have ended, so the reader stands at it already.
  bool is_ahead_ = false;
};

/// Writes all that the reader opens as a tar stream.
void write_tar(latcrypt::archive::Reader& reader, const FilterFields& filter, Sink& out);

}  // namespace latcrypt::api::tree
