#include "files/output.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>

#include "files/paths.hpp"
#include "latcrypt/inspect.hpp"
#include "latcrypt/printable.hpp"
#include "system/process.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

FileSink open_sink(const std::string& path, const FileOptions& options) {
  try {
    return path == kStandardStream ? FileSink::standard_output() : FileSink(path, options);
  } catch (const Error& error) {
    if (error.system_code() != EEXIST) throw;
    throw DetailedError(error).saying(std::string(error.what()) + "; --force overwrites it");
  }
}

/// Any header fits in so many bytes, also as armor.
constexpr std::size_t kStartBytes = std::size_t{1} << 20U;

bool holds_secret_key(const std::string& path) {
  if (access(path.c_str(), R_OK) != 0) return false;
  FileSource in(path);
  return is_secret_key(in);
}

// Tabs and line ends pass. A carriage return on its own does not, since it could hide what came before.
std::string escaped_for_terminal(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\t\n"), text.size());
    const std::string_view separator = text.substr(end, 1);
    std::string_view field = text.substr(0, end);
    if (separator == "\n" && field.ends_with('\r')) field.remove_suffix(1);
    shown += printable(field);
    shown += separator;
    text.remove_prefix(end + separator.size());
  }
  return shown;
}

// Returns how many of the last bytes start a CRLF or a UTF-8 character that the next write may complete.
std::size_t unfinished_size(ByteView text) {
  if (text_of(text).ends_with('\r')) return 1;
  for (std::size_t size = 1; size <= std::min<std::size_t>(text.size(), 3); ++size) {
    // The leading ones of a character's first byte count its bytes. Each later byte has just one.
    const auto ones = static_cast<std::size_t>(std::countl_one(text[text.size() - size]));
    if (ones != 1) return ones > size ? size : 0;
  }
  return 0;
}

}  // namespace

Output::Output(const Session& session, Content content, const FileOptions& options)
    : Output(session, session.args().value_or(kOutput, kStandardStream), content, options) {}

Output::Output(const Session& session, const std::string& path, Content content, const FileOptions& options)
    : session_(session), file_(open_sink(path, options)), is_terminal_(file_.is_terminal()) {
  if (is_terminal_ && content == Content::encoded && !session.args().has(kArmor)) {
    refuse("binary output is not written to a terminal; use -o FILE, or -a for ASCII armor");
  }
  protect_inputs();
  // The --force of encrypt and decrypt is not about keys, and their outputs are neither secret nor durable.
  const bool is_forced = session.args().has(kForce) && (options.secret || options.durable);
  if (!is_forced && file_.replaces_file() && holds_secret_key(path)) key_at_risk_ = path;
}

void Output::write(ByteView bytes) {
  if (key_at_risk_) start_.write(bytes.first(std::min(bytes.size(), kStartBytes - start_.bytes().size())));
  if (is_terminal_) {
    show(bytes);
  } else {
    file_.write(bytes);
  }
}

void Output::commit() {
  if (!unfinished_.empty()) file_.write(bytes_of(escaped_for_terminal(text_of(unfinished_))));
  protect_inputs();
  protect_key();
  const DeferredSignals deferred;
  file_.commit();
}

void Output::protect_inputs() const {
  for (const FileSource& input : session_.inputs()) refuse_to_replace(input);
}

// A key may come out of decrypt, to replace an older one.
void Output::protect_key() const {
  MemorySource start(start_.bytes());
  if (key_at_risk_ && !is_secret_key(start))
    throw file_error(Cause::request, *key_at_risk_,
                     "holds a secret key, which would be lost; name another output, or remove it first");
}

// The copies made here are not wiped: the text is on the screen.
void Output::show(ByteView bytes) {
  std::string text = std::string(text_of(unfinished_)).append(text_of(bytes));
  if (text.find('\0') != std::string::npos) refuse("binary output is not written to a terminal; use -o FILE");
  const ByteView tail = bytes_of(text).last(unfinished_size(bytes_of(text)));
  unfinished_.assign(tail.begin(), tail.end());
  text.resize(text.size() - tail.size());
  console::clear_progress();
  file_.write(bytes_of(escaped_for_terminal(text)));
}

void protect_inputs(const Session& session, const std::string& path) {
  if (!is_regular_file(path)) return;
  const FileSink probe(path);
  for (const FileSource& input : session.inputs()) probe.refuse_to_replace(input);
}

void print(std::string_view text) {
  console::clear_progress();
  FileSink::standard_output().write(bytes_of(text));
}

}  // namespace latcrypt::cli
