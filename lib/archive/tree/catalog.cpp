#include "archive/tree/catalog.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include <fmt/core.h>
#include "base/text.hpp"
#include "file/buffered.hpp"
#include "file/fields.hpp"

namespace latcrypt::api::tree {
namespace {

constexpr std::size_t kFixedBytes = 1 + 2 + 8 + 4 + 8 + 2;
constexpr std::uint32_t kNoParent = UINT32_MAX;

std::size_t stored_size(const Entry& entry) { return kFixedBytes + entry.path.size() + entry.target.size(); }

void encode_entry(const Entry& entry, Bytes& out) {
  file::FieldWriter(out)
      .number(static_cast<std::uint8_t>(entry.type))
      .number(entry.mode)
      .number(static_cast<std::uint64_t>(entry.seconds))
      .number(entry.nanoseconds)
      .number(entry.type == Type::link ? std::uint64_t{entry.target.size()} : entry.size)
      .number(static_cast<std::uint16_t>(entry.path.size()))
      .raw(bytes_of(entry.path))
      .raw(bytes_of(entry.target));
}

[[noreturn]] void refuse_catalog(const std::string& fault) {
  throw Error(Cause::damaged, "damaged: " + fault);
}

std::string read_name(Source& in, std::uint64_t size) {
  if (size == 0 || size > kMaxPathBytes) file::malformed();
  std::string name(size, '\0');
  if (file::fill(in, {reinterpret_cast<std::uint8_t*>(name.data()), name.size()}) != size) file::malformed();
  if (name.find('\0') != std::string::npos) file::malformed();
  return name;
}

Entry decode_entry(ByteView fixed, Source& in) {
  file::FieldReader fields(fixed);
  Entry entry;
  entry.type = static_cast<Type>(fields.number<std::uint8_t>());
  entry.mode = fields.number<std::uint16_t>();
  entry.seconds = static_cast<std::int64_t>(fields.number<std::uint64_t>());
  entry.nanoseconds = fields.number<std::uint32_t>();
  const auto size = fields.number<std::uint64_t>();
  entry.path = read_name(in, fields.number<std::uint16_t>());
  if (entry.type < Type::file || entry.type > Type::link || entry.mode > 07777 ||
      entry.nanoseconds >= 1'000'000'000 || size > INT64_MAX || (entry.type == Type::folder && size != 0))
    file::malformed();
  if (!is_plain_path(entry.path))
    refuse_catalog("the path " + shown(entry.path) + " may lead out of the folder");
  if (entry.type == Type::link) entry.target = read_name(in, size);
  if (entry.type == Type::file) entry.size = size;
  return entry;
}

std::vector<std::uint32_t> parents_in(const Entries& entries) {
  std::vector<std::uint32_t> parents(entries.size());
  std::uint32_t open = kNoParent;
  for (std::uint32_t i = 0; i < entries.size(); ++i) {
    while (open != kNoParent && !lies_below(entries[i].path, entries[open].path)) open = parents[open];
    parents[i] = std::exchange(open, i);
  }
  return parents;
}

}  // namespace

void write_catalogs(const Entries& entries, const std::function<void(std::uint32_t)>& begin, Sink& out) {
  const std::vector<std::uint32_t> parents = parents_in(entries);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> leaves;
  for (std::uint32_t i = 0; i < entries.size(); ++i) {
    if (entries[i].is_leaf()) leaves.emplace_back(entries[i].envelope, i);
  }
  std::sort(leaves.begin(), leaves.end());

  // Each pair is an envelope and an entry of its catalog.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> listed;
  std::vector<std::uint32_t> last_listed_by(entries.size(), UINT32_MAX);
  std::size_t bytes = 0;
  for (const auto& [envelope, leaf] : leaves) {
    const auto first = std::ssize(listed);
    for (std::uint32_t i = leaf; i != kNoParent && last_listed_by[i] != envelope; i = parents[i]) {
      last_listed_by[i] = envelope;
      listed.emplace_back(envelope, i);
      bytes += stored_size(entries[i]);
    }
    std::reverse(listed.begin() + first, listed.end());
    if (listed.size() > kMaxEntries || bytes > kMaxCatalogBytes) {
      refuse(fmt::format(
          "the tree is over the limit of {} files and folders, or {} MiB of names; seal it in parts",
          kMaxEntries, kMaxCatalogBytes >> 20U));
    }
  }

  Bytes encoded;
  for (std::size_t i = 0; i < listed.size(); ++i) {
    if (i == 0 || listed[i].first != listed[i - 1].first) begin(listed[i].first);
    encoded.clear();
    encode_entry(entries[listed[i].second], encoded);
    out.write(encoded);
  }
}

void CatalogReader::add(std::uint32_t envelope, Source& catalog) {
  const std::size_t first = entries_.size();
  std::vector<std::size_t> folders;
  std::array<std::uint8_t, kFixedBytes> fixed{};
  while (const std::size_t count = file::fill(catalog, fixed)) {
    Entry entry = decode_entry(ByteView(fixed).first(count), catalog);
    entry.envelope = envelope;
    bytes_ += stored_size(entry);
    if (entries_.size() == kMaxEntries || bytes_ > kMaxCatalogBytes)
      refuse_catalog("it lists too many files");
    if (entries_.size() > first && !precedes(entries_.back().path, entry.path))
      refuse_catalog(shown(entry.path) + " is listed twice, or out of order");

    while (!folders.empty() && !lies_below(entry.path, entries_[folders.back()].path)) folders.pop_back();
    if (parent_of(entry.path).size() != (folders.empty() ? 0 : entries_[folders.back()].path.size()))
      refuse_catalog(shown(entry.path) + " lies in something that is not a folder");
    if (!folders.empty()) entries_[folders.back()].is_parent = true;
    if (entry.type == Type::folder) folders.push_back(entries_.size());
    entries_.push_back(std::move(entry));
  }
  if (entries_.size() == first) file::malformed();
}

// Each catalog is a tree, so together they are one if they share only parents. The copies of a parent must
// agree, or the readers of one envelope could open up a folder that another's files rely on.
Entries CatalogReader::finish() {
  std::sort(entries_.begin(), entries_.end(),
            [](const Entry& a, const Entry& b) { return precedes(a.path, b.path); });
  const auto same_parent = [](const Entry& a, const Entry& b) {
    if (a.path != b.path) return false;
    if (!a.is_parent || !b.is_parent ||
        std::tie(a.mode, a.seconds, a.nanoseconds) != std::tie(b.mode, b.seconds, b.nanoseconds))
      refuse_catalog("its parts disagree about " + shown(a.path));
    return true;
  };
  entries_.erase(std::unique(entries_.begin(), entries_.end(), same_parent), entries_.end());
  return std::move(entries_);
}

}  // namespace latcrypt::api::tree
