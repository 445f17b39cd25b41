#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <catch2/catch.hpp>
#include <csignal>
#include <filesystem>

#include "file/pending_file.hpp"
#include "latcrypt/file.hpp"
#include "support/files.hpp"

namespace latcrypt::file {
namespace {

namespace fs = std::filesystem;
using namespace latcrypt::test;
using Method = PendingFile::Method;

class Folder {
 public:
  Folder() { REQUIRE(mkdtemp(path_.data()) != nullptr); }
  ~Folder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }
  [[nodiscard]] auto entries() const { return std::distance(fs::directory_iterator(path_), {}); }

 private:
  std::string path_ = fs::temp_directory_path() / "latcrypt-XXXXXX";
};

void put(const std::string& path, std::string_view text, const FileOptions& options = {}) {
  FileSink sink(path, options);
  sink.write(bytes_of(text));
  sink.commit();
}

std::string content(const std::string& path) {
  FileSource source(path);
  Bytes bytes(100);
  bytes.resize(source.read(bytes));
  return std::string(text_of(bytes));
}

unsigned mode_of(const std::string& path) { return static_cast<unsigned>(fs::status(path).permissions()); }

template <class Action>
int system_code_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.system_code();
  }
  return 0;
}

}  // namespace

TEST_CASE("a file appears whole or not at all, with or without O_TMPFILE") {
  const Method method = GENERATE(Method::link, Method::copy);
  const Folder folder;
  const std::string path = folder / "out";
  std::optional<PendingFile> file(std::in_place, path, "out", FileOptions{}, method);
  file->descriptor().write(bytes_of("first"));
  CHECK(folder.entries() == 0);
  file->publish();
  CHECK(content(path) == "first");

  file.emplace(path, "out", FileOptions{}, method).descriptor().write(bytes_of("abandoned"));
  file.emplace(path, "out", FileOptions{}, method).descriptor().write(bytes_of("second"));
  CHECK(content(path) == "first");
  file->publish();
  CHECK(content(path) == "second");
  CHECK(folder.entries() == 1);
}

TEST_CASE("a killed process leaves no plaintext behind") {
  const Method method = GENERATE(Method::link, Method::copy);
  const Folder folder;
  put(folder / "out", "earlier");
  const pid_t child = fork();
  if (child == 0) {
    const PendingFile file(folder / "out", "out", {}, method);
    file.descriptor().write(bytes_of("plaintext"));
    raise(SIGKILL);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(WIFSIGNALED(status));
  CHECK(folder.entries() == 1);
  CHECK(content(folder / "out") == "earlier");
}

TEST_CASE("a write that finds no room leaves the earlier file as it was") {
  const Folder folder;
  put(folder / "out", "earlier");
  rlimit usual{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
  const rlimit small{4, usual.rlim_max};
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const int code = system_code_of([&] { put(folder / "out", "too long"); });
  setrlimit(RLIMIT_FSIZE, &usual);
  CHECK(code == EFBIG);
  CHECK(folder.entries() == 1);
  CHECK(content(folder / "out") == "earlier");
}

TEST_CASE("without overwrite, even a file that appears meanwhile is safe") {
  const Method method = GENERATE(Method::link, Method::copy);
  const Folder folder;
  PendingFile file(folder / "key", "key", {.overwrite = false}, method);
  put(folder / "key", "the other one");
  CHECK(system_code_of([&] { file.publish(); }) == EEXIST);
  CHECK(failure_of([&] { const FileSink sink(folder / "key", {.overwrite = false}); }) == Cause::request);
  CHECK(content(folder / "key") == "the other one");
  CHECK(folder.entries() == 1);
}

TEST_CASE("a secret is private, and any other file keeps its mode") {
  const Method method = GENERATE(Method::link, Method::copy);
  const Folder folder;
  const std::string path = folder / "out";
  const auto mode_after = [&](const FileOptions& options) {
    PendingFile(path, "out", options, method).publish();
    return mode_of(path);
  };
  umask(022);
  CHECK(mode_after({}) == 0644);
  fs::permissions(path, fs::perms{0660});
  CHECK(mode_after({}) == 0660);
  CHECK(mode_after({.secret = true}) == 0600);
  CHECK(mode_after({}) == 0600);
}

TEST_CASE("symbolic links are followed, even to a file that is not there yet") {
  const Folder folder;
  fs::create_symlink("target", folder / "near");
  fs::create_symlink(folder / "near", folder / "far");
  for (const char* text : {"created", "replaced"}) {
    put(folder / "far", text);
    CHECK(content(folder / "target") == text);
    CHECK(fs::is_symlink(folder / "far"));
  }
  fs::create_symlink("loop", folder / "loop");
  CHECK(system_code_of([&] { put(folder / "loop", ""); }) == ELOOP);
}

TEST_CASE("an output that is the input is refused under any name") {
  const Folder folder;
  put(folder / "in", "input");
  put(folder / "other", "input");
  fs::create_symlink("in", folder / "soft");
  fs::create_hard_link(folder / "in", folder / "hard");
  const Descriptor appending(open((folder / "in").c_str(), O_WRONLY | O_APPEND), "in");
  const FileSource input(folder / "in");
  for (const std::string& path :
       {folder / "./in", folder / "soft", folder / "hard", "/dev/fd/" + std::to_string(appending.number())}) {
    CHECK(failure_of([&] { FileSink(path).refuse_to_replace(input); }) == Cause::request);
  }
  CHECK_FALSE(failure_of([&] { FileSink(folder / "other").refuse_to_replace(input); }));
  CHECK(content(folder / "in") == "input");
}

TEST_CASE("a FIFO and an open descriptor are written as they are") {
  const Folder folder;
  REQUIRE(mkfifo((folder / "fifo").c_str(), 0600) == 0);
  const Descriptor reader(open((folder / "fifo").c_str(), O_RDWR), "fifo");
  put(folder / "fifo", "through", {.secret = true, .overwrite = false});
  REQUIRE(fs::is_fifo(folder / "fifo"));
  CHECK(content(folder / "fifo") == "through");

  put(folder / "log", "old ");
  const Descriptor log(open((folder / "log").c_str(), O_WRONLY | O_APPEND), "log");
  put("/dev/fd/" + std::to_string(log.number()), "new");
  CHECK(content(folder / "log") == "old new");
}

TEST_CASE("an error about a file has that file as its subject") {
  const Folder folder;
  const std::string path = folder / "a\tb";
  const auto subject_of = [](const auto& action) {
    try {
      action();
    } catch (const Error& error) {
      return error.subject();
    }
    return std::string();
  };
  CHECK(subject_of([&] { content(path); }) == folder / "a\\x09b");
  put(path, "here");
  const FileSource input(path);
  CHECK(subject_of([&] { put(path, "", {.overwrite = false}); }) == input.name());
  CHECK(subject_of([&] { FileSink(path).refuse_to_replace(input); }) == input.name());
  CHECK(subject_of([] { put("/dev/full", "x"); }) == "/dev/full");
}

TEST_CASE("a key's text in place of a path is not repeated") {
  CHECK(complaint_of([] { content("-----BEGIN LATCRYPT FILE-----\nSECRET"); }) ==
        "(36 bytes of text in place of a file name): No such file or directory");
}

TEST_CASE("failures of the system name the file and keep their code") {
  const Folder folder;
  CHECK(complaint_of([&] { content(folder / "no\nsuch"); }) ==
        folder / "no\\x0asuch: No such file or directory");
  CHECK(system_code_of([&] { content(folder / ""); }) == EISDIR);
  CHECK(system_code_of([&] { put(folder / "", ""); }) == EISDIR);
  CHECK(system_code_of([&] { put(folder / "no/out", ""); }) == ENOENT);
  CHECK(system_code_of([] { put("", ""); }) == ENOENT);

  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  close(ends[0]);
  const Descriptor writer(ends[1], "pipe");
  signal(SIGPIPE, SIG_IGN);
  CHECK(system_code_of([&] { put("/dev/fd/" + std::to_string(writer.number()), "x"); }) == EPIPE);
}

}  // namespace latcrypt::file
