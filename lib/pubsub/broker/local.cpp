// LocalBroker: a nats-server as a child process.

#include <fcntl.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <thread>
#include <vector>

#include "file/descriptor.hpp"
#include "latcrypt/error.hpp"
#include "latcrypt/printable.hpp"
#include "latcrypt/pubsub.hpp"

namespace latcrypt::pubsub {
namespace {

using namespace std::chrono_literals;

/// Returns the program's path, or an empty string. Debian puts it where a user's PATH does not look.
std::string find_server() {
  const char* path = std::getenv("PATH");
  std::istringstream folders(std::string(path == nullptr ? "" : path) + ":/usr/sbin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::string program = folder + "/nats-server";
    if (!folder.empty() && access(program.c_str(), X_OK) == 0) return program;
  }
  return {};
}

template <class Condition>
bool within(std::chrono::seconds limit, const Condition& condition) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(5ms);
  }
  return true;
}

/// Returns what follows `mark` in the first line of the file that has it.
std::optional<std::string> text_after(const std::string& path, std::string_view mark) {
  std::ifstream log(path);
  for (std::string line; std::getline(log, line) && !log.eof();) {
    if (const std::size_t at = line.find(mark); at != std::string::npos) return line.substr(at + mark.size());
  }
  return std::nullopt;
}

// Two servers on one folder would ruin it. The server inherits the lock, so a new proxy waits for a server
// that is still shutting down after its own proxy was killed.
file::Descriptor lock_store(const std::string& store) {
  if (mkdir(store.c_str(), S_IRWXU) != 0 && errno != EEXIST) file::system_failure(printable(store));
  file::Descriptor folder(open(store.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), printable(store));
  if (!within(5s, [&] { return flock(folder.number(), LOCK_EX | LOCK_NB) == 0; }))
    throw Error(Cause::unavailable, printable(store) + ": another broker is using this folder");
  return folder;
}

// In a group of its own, the server does not get the terminal's Ctrl-C before the proxy has finished with it.
pid_t spawn(std::vector<std::string> words, int log, int lock) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) file::system_failure("nats-server");
  if (child > 0) return child;
  setpgid(0, 0);
  std::signal(SIGINT, SIG_DFL);
  prctl(PR_SET_PDEATHSIG, SIGINT);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  fcntl(lock, F_SETFD, 0);
  if (getppid() == parent) execv(arguments[0], arguments.data());
  _exit(EXIT_FAILURE);
}

// From version 2.10 on, the server can sync each message before it acknowledges it. Version 2.9 rejects the
// setting, so the server is asked to test the file first.
std::vector<std::string> sync_arguments(const std::string& program, const std::string& store, int lock) {
  const std::string path = store + "/nats-server.conf";
  std::ofstream config(path);
  if (!(config << "jetstream { sync_interval: always }\n" << std::flush))
    file::system_failure(printable(path));
  const file::Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC), "/dev/null");
  int status = EXIT_FAILURE;
  waitpid(spawn({program, "-t", "--config", path}, nowhere.number(), lock), &status, 0);
  if (status == 0) return {"--config", path};
  unlink(path.c_str());
  return {};
}

}  // namespace

struct LocalBroker::State {
  pid_t child = 0;
  std::string url;

  bool running() {
    if (child != 0 && waitpid(child, nullptr, WNOHANG) != 0) child = 0;
    return child != 0;
  }

  ~State() {
    if (running()) kill(child, SIGINT);
    if (within(20s, [&] { return !running(); })) return;
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
  }
};

LocalBroker::LocalBroker(const std::string& store, std::uint16_t port) : state_(std::make_unique<State>()) {
  const std::string program = find_server();
  if (program.empty()) throw Error(Cause::unavailable, "there is no nats-server; install that package");
  const file::Descriptor lock = lock_store(store);
  const std::string log_path = store + "/nats-server.log";
  const file::Descriptor log(
      open(log_path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR),
      printable(log_path));
  std::vector<std::string> words = sync_arguments(program, store, lock.number());
  words.insert(words.begin(), {program, "--jetstream", "--store_dir", store, "--addr", "127.0.0.1", "--port",
                               port == 0 ? "-1" : std::to_string(port)});
  state_->child = spawn(std::move(words), log.number(), lock.number());

  // The server's log says when it listens. Connecting to the port could reach someone else's server.
  std::optional<std::string> address;
  within(600s, [&] {
    address = text_after(log_path, "Listening for client connections on ");
    return address || !running();
  });
  if (!address) {
    throw Error(Cause::unavailable,
                "nats-server did not start: " +
                    printable(text_after(log_path, "[FTL] ").value_or("see " + log_path)));
  }
  state_->url = "nats://" + *address;
}

LocalBroker::~LocalBroker() = default;

bool LocalBroker::installed() { return !find_server().empty(); }
const std::string& LocalBroker::url() const { return state_->url; }
bool LocalBroker::running() const { return state_->running(); }

}  // namespace latcrypt::pubsub
