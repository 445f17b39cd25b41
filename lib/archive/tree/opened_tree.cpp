#include "archive/tree/opened_tree.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>
#include "archive/tree/catalog.hpp"
#include "archive/tree/destination.hpp"
#include "archive/tree/path_index.hpp"
#include "base/text.hpp"
#include "file/fields.hpp"

namespace latcrypt::api::tree {

OpenedTree::OpenedTree(latcrypt::archive::Reader& reader, const FilterFields& filter)
    : reader_(reader), is_narrowed_(!filter.only.empty()) {
  if (reader.kind() != Kind::sealed_tree) refuse("is a sealed table, and not a folder");
  CatalogReader catalogs;
  while (reader.next()) {
    is_ahead_ = !records_.emplace(reader.envelope(), reader.record()).second;
    if (is_ahead_) break;
    catalogs.add(reader.envelope(), reader);
  }
  entries_ = catalogs.finish();
  narrow(is_narrowed_ ? select(filter.only) : std::vector<bool>(entries_.size(), true));

  std::uint64_t left = filter.max_bytes;
  for (const Entry& entry : entries_) {
    if (entry.size > left) refuse(fmt::format("opens to more than the limit of {} bytes", filter.max_bytes));
    left -= entry.size;
  }
}

std::vector<bool> OpenedTree::select(const std::vector<std::string>& globs) const {
  const PathIndex index(entries_);
  std::vector<bool> wanted(entries_.size());
  for (const std::string& glob : globs) {
    const Selection selection = index.select(glob);
    if (selection.subtrees.empty()) {
      // Damage and denial are the better answers, and only the end of the file gives them.
      reader_.finish();
      refuse("nothing that the keys open matches " + shown(glob) + index.suggestion(glob));
    }
    for (const auto& [first, end] : selection.subtrees)
      std::fill(wanted.begin() + first, wanted.begin() + end, true);
  }
  const Entry* next = nullptr;
  for (std::size_t i = entries_.size(); i-- > 0;) {
    if (next != nullptr && lies_below(next->path, entries_[i].path)) wanted[i] = true;
    if (wanted[i]) next = &entries_[i];
  }
  return wanted;
}

void OpenedTree::narrow(const std::vector<bool>& wanted) {
  std::set<std::uint32_t> needed;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    if (wanted[i] && entries_[i].size > 0) needed.insert(entries_[i].envelope);
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    if (entries_[i].size > 0 && needed.contains(entries_[i].envelope))
      items_.push_back({entries_[i].envelope, wanted[i]});
    if (wanted[i]) std::swap(entries_[kept++], entries_[i]);
  }
  entries_.resize(kept);
  if (!is_narrowed_) return;
  if (is_ahead_ && !needed.contains(reader_.envelope())) is_ahead_ = false;
  for (const auto& [envelope, record] : records_) {
    if (!needed.contains(envelope)) reader_.pass_over(envelope);
  }
}

void OpenedTree::move_to_wanted_item() {
  do {
    const bool found = std::exchange(is_ahead_, false) || reader_.next();
    if (!found || reader_.envelope() != items_[next_item_].envelope) file::malformed();
  } while (!items_[next_item_++].wanted);
}

void OpenedTree::copy_item(const Entry& entry, Destination& destination) {
  std::uint64_t left = entry.size;
  for (ByteView bytes = reader_.read_some(); !bytes.empty(); bytes = reader_.read_some()) {
    if (bytes.size() > left) file::malformed();
    left -= bytes.size();
    destination.write(bytes);
  }
  if (left > 0) file::malformed();
}

void OpenedTree::write_to(Destination& destination) {
  destination.begin(entries_);
  for (const Entry& entry : entries_) {
    if (entry.size > 0) move_to_wanted_item();
    destination.begin_entry(entry);
    if (entry.size > 0) copy_item(entry, destination);
    destination.end_entry();
  }
  if (is_narrowed_) {
    reader_.finish();
  } else if (is_ahead_ || reader_.next()) {
    file::malformed();
  }
  destination.finish();
}

void write_tar(latcrypt::archive::Reader& reader, const FilterFields& filter, Sink& out) {
  OpenedTree opened(reader, filter);
  TarStream tar(out);
  opened.write_to(tar);
}

}  // namespace latcrypt::api::tree
