#include "latcrypt/file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <charconv>
#include <climits>
#include <optional>

#include "file/descriptor.hpp"
#include "file/pending_file.hpp"
#include "latcrypt/printable.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt {

using file::Descriptor;

struct FileSource::State {
  explicit State(Descriptor opened) : in(std::move(opened)) {
    if (S_ISDIR(in.status().st_mode)) file::system_failure(in.name(), EISDIR);
    in.widen_pipe();
  }

  Descriptor in;
};

struct FileSink::State {
  /// One of these two is set.
  std::optional<Descriptor> direct;
  std::optional<file::PendingFile> pending;
  /// The output will change or replace this file, if there is one.
  std::optional<struct stat> target;

  void write_directly(Descriptor out) {
    target = out.status();
    out.widen_pipe();
    direct.emplace(std::move(out));
  }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
  [[nodiscard]] const Descriptor& out() const { return pending ? pending->descriptor() : *direct; }
};

namespace {

// A caller may pass a key's text in place of its path, and messages end up in logs.
std::string name_of(const std::string& path) {
  if (path.empty()) return "\"\"";
  const bool is_content = path.size() >= PATH_MAX || path.find("-----BEGIN ") != std::string::npos ||
                          path.starts_with(R"({"format":)");
  if (!is_content || access(path.c_str(), F_OK) == 0) return printable(path);
  return "(" + std::to_string(path.size()) + " bytes of text in place of a file name)";
}

std::optional<struct stat> status_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return status;
}

// Paths such as /dev/stdout lead to /proc/self/fd/N. The file behind that may be a log that is being appended
// to.
std::optional<int> own_descriptor(const std::string& path) {
  const auto folder = status_of(file::folder_of(path));
  const auto own = status_of("/proc/self/fd");
  if (!folder || !own || !file::same_file(*folder, *own)) return std::nullopt;
  int number = -1;
  std::from_chars(path.data() + (path.rfind('/') + 1), path.data() + path.size(), number);
  return number;
}

// The walk stops at a descriptor of this process, and at a link's target even if that does not exist yet.
std::string follow_links(std::string path, const std::string& name) {
  constexpr int kMaxLinks = 40;
  for (int links = 0; links < kMaxLinks; ++links) {
    std::string target(PATH_MAX, '\0');
    const ssize_t size = readlink(path.c_str(), target.data(), target.size());
    if (size < 0 || own_descriptor(path)) return path;
    target.resize(static_cast<std::size_t>(size));
    if (!target.starts_with('/')) target.insert(0, file::folder_of(path));
    path = std::move(target);
  }
  file::system_failure(name, ELOOP);
}

}  // namespace

FileSource::FileSource(const std::string& path) {
  const std::string name = name_of(path);
  state_ = std::make_unique<State>(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY), name));
}

FileSource FileSource::standard_input() {
  return FileSource(std::make_unique<State>(Descriptor::duplicate(STDIN_FILENO, "standard input")));
}

FileSource::FileSource(std::unique_ptr<State> state) : state_(std::move(state)) {}
FileSource::FileSource(FileSource&&) noexcept = default;
FileSource& FileSource::operator=(FileSource&&) noexcept = default;
FileSource::~FileSource() = default;

std::size_t FileSource::read(ByteSpan buffer) { return state_->in.read(buffer); }
std::string FileSource::name() const { return state_->in.name(); }
bool FileSource::is_terminal() const { return state_->in.is_terminal(); }

bool FileSource::seek_ahead(std::uint64_t count) {
  return S_ISREG(state_->in.status().st_mode) && count <= INT64_MAX &&
         lseek(state_->in.number(), static_cast<off_t>(count), SEEK_CUR) >= 0;
}

std::uint64_t FileSource::size_hint() const {
  const struct stat status = state_->in.status();
  return S_ISREG(status.st_mode) ? static_cast<std::uint64_t>(status.st_size) : 0;
}

FileSink::FileSink(const std::string& path, const FileOptions& options) : state_(std::make_unique<State>()) {
  const std::string name = name_of(path);
  // The kernel follows the links first, so that its rules for links in shared folders apply.
  const auto existing = status_of(path);
  if (!existing && (errno != ENOENT || path.empty())) file::system_failure(name);
  const std::string resolved = follow_links(path, name);

  if (const auto number = own_descriptor(resolved)) {
    state_->write_directly(Descriptor::duplicate(*number, name));
  } else if (existing && !S_ISREG(existing->st_mode)) {
    state_->write_directly({open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY), name});
  } else {
    if (existing && !options.overwrite) file::refuse_existing(name);
    // A rename would get round a file's write protection.
    if (existing && access(path.c_str(), W_OK) != 0) file::system_failure(name);
    state_->target = existing;
    state_->pending.emplace(resolved, name, options);
  }
}

FileSink FileSink::standard_output() {
  auto state = std::make_unique<State>();
  state->write_directly(Descriptor::duplicate(STDOUT_FILENO, "standard output"));
  return FileSink(std::move(state));
}

FileSink::FileSink(std::unique_ptr<State> state) : state_(std::move(state)) {}
FileSink::FileSink(FileSink&&) noexcept = default;
FileSink& FileSink::operator=(FileSink&&) noexcept = default;
FileSink::~FileSink() = default;

void FileSink::write(ByteView bytes) { state_->out().write(bytes); }
bool FileSink::replaces_file() const { return state_->pending && state_->target; }

bool FileSink::is_terminal() const { return state_->out().is_terminal(); }

void FileSink::commit() {
  if (auto& pending = state_->pending) pending->publish();
}

void FileSink::refuse_to_replace(const FileSource& input) const {
  const auto& target = state_->target;
  if (target && S_ISREG(target->st_mode) && file::same_file(*target, input.state_->in.status())) {
    throw DetailedError(Cause::request,
                        "is the same file as the input " + input.name() + "; name another output",
                        Reason::other)
        .under(state_->out().name());
  }
}

}  // namespace latcrypt
