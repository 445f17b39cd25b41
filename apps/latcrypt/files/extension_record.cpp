#include "files/extension_record.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <sstream>

#include "files/paths.hpp"
#include "latcrypt/printable.hpp"
#include "latcrypt/reason.hpp"
#include "session.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

constexpr std::string_view kRecordSuffix = ".extended";
constexpr std::size_t kLargestRecord = std::size_t{1} << 20U;

/// Each entry maps the fingerprint before an extension to the one after it.
using RecordEntries = std::multimap<std::string, std::string>;

// A key that came through a pipe has no folder.
std::optional<std::filesystem::path> record_beside(const std::string& master_path) {
  std::filesystem::path key = resolved(master_path == kStandardStream ? "/dev/stdin" : master_path);
  if (!is_regular_file(key.string())) return std::nullopt;
  if (key.extension() == ".key") key.replace_extension();
  return key += kRecordSuffix;
}

bool is_fingerprint(const std::string& word) {
  return word.size() == 64 && word.find_first_not_of("0123456789abcdef") == std::string::npos;
}

RecordEntries read_record(const std::string& path) {
  const auto damaged = [&] {
    return file_error(
        Cause::damaged, path,
        "damaged: this is no record of extensions; restore it, or remove it if you are sure that "
        "the master key is the newest");
  };
  if (is_stream(path)) throw damaged();
  FileSource in(path);
  std::string text;
  Bytes buffer(4096);
  while (const std::size_t count = in.read(buffer)) {
    text += text_of(ByteView(buffer).first(count));
    if (text.size() > kLargestRecord) throw damaged();
  }
  std::istringstream words(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  RecordEntries entries;
  for (std::string from, to; words >> from;) {
    if (!(words >> to) || !is_fingerprint(from) || !is_fingerprint(to)) throw damaged();
    entries.emplace(from, to);
  }
  if (entries.empty()) throw damaged();
  return entries;
}

RecordEntries read_own_record(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored) ? read_record(path) : RecordEntries{};
}

void refuse_if_listed(const Extension& extension, const RecordEntries& entries,
                      const std::filesystem::path& record) {
  const auto [first, last] = entries.equal_range(extension.from);
  const auto other =
      std::find_if(first, last, [&](const auto& entry) { return entry.second != extension.to; });
  if (other == last) return;
  throw DetailedError(Cause::request,
                      "was already extended, to the key with the fingerprint " + other->second + ", as " +
                          record.filename().string() +
                          " records. A second extension would let keys for one new value open another",
                      Reason::stale_master_key)
      .under(extension.master_path == kStandardStream ? "standard input" : printable(extension.master_path));
}

void warn_of_no_record(const std::string& cause) {
  console::warning("no record of this extension can be kept (" + cause +
                   "), so never extend that master key again: extend the new one");
}

}  // namespace

void refuse_second_extension(const Extension& extension) {
  const auto own = record_beside(extension.master_path);
  if (!own) return;
  refuse_if_listed(extension, read_own_record(*own), *own);
  // The key may have been extended under another name: before it was renamed, or as a copy.
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(own->parent_path(), failure), end; entry != end;
       entry.increment(failure)) {
    if (entry->path().extension() != kRecordSuffix) continue;
    RecordEntries entries;
    try {
      entries = read_record(entry->path());
    } catch (const Error&) {
      continue;  // The file may be another program's, or another user's.
    }
    refuse_if_listed(extension, entries, entry->path());
  }
}

ExtensionRecord::ExtensionRecord(const Extension& extension) {
  const auto path = record_beside(extension.master_path);
  if (!path) {
    warn_of_no_record("the master key is not a regular file");
    return;
  }
  // One lock serves all the records of a folder, since each check reads them all.
  lock_.emplace(path->parent_path() / kRecordSuffix);
  refuse_second_extension(extension);
  RecordEntries entries = read_own_record(*path);
  if (entries.contains(extension.from)) return;
  entries.emplace(extension.from, extension.to);
  std::string text;
  for (const auto& [from, to] : entries) text.append(from).append(" ").append(to).append("\n");
  try {
    previous_.emplace(*path);
    FileSink out(*path, {.durable = true});
    out.write(bytes_of(text));
    out.commit();
  } catch (const Error& error) {
    previous_.reset();
    warn_of_no_record(error.what());
  }
}

void ExtensionRecord::withdraw() {
  if (previous_) previous_->restore();
}

}  // namespace latcrypt::cli
