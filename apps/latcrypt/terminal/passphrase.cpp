#include "terminal/passphrase.hpp"

#include <termios.h>

#include <cstdio>
#include <memory>

#include "files/paths.hpp"
#include "latcrypt/error.hpp"
#include "latcrypt/file.hpp"
#include "latcrypt/printable.hpp"
#include "options/arguments.hpp"
#include "system/process.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

constexpr const char* kTerminalPath = "/dev/tty";
constexpr std::size_t kLongestPassphrase = 4096;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

using Terminal = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

Terminal open_terminal() { return {std::fopen(kTerminalPath, "r+e"), std::fclose}; }

// Gives the terminal its echo back, also when a signal ends the process.
class NoEcho {
 public:
  explicit NoEcho(int terminal) {
    terminal_ = terminal;
    tcgetattr(terminal, &original_);
    termios silent = original_;
    silent.c_lflag = (silent.c_lflag & ~tcflag_t{ECHO}) | ECHONL;
    tcsetattr(terminal, TCSANOW, &silent);
  }
  NoEcho(const NoEcho&) = delete;
  NoEcho& operator=(const NoEcho&) = delete;
  ~NoEcho() { restore(); }

 private:
  static void restore() { tcsetattr(terminal_, TCSANOW, &original_); }
  static void interrupted(int signal) {
    restore();
    die_of(signal);
  }

  static inline int terminal_ = -1;
  static inline termios original_{};
  CaughtSignals caught_{interrupted};
};

}  // namespace

// Looking for the line's end branches on the secret, but tells only its length.
SecretBytes read_passphrase(Source& in) {
  SecretBytes line;
  for (SecretBytes next(1); in.read(next) == 1 && next[0] != '\n';) {
    if (line.size() == kLongestPassphrase) {
      throw file_error(Cause::request, in.name(),
                       "a passphrase has at most " + std::to_string(kLongestPassphrase) + " bytes");
    }
    line.push_back(next[0]);
  }
  if (text_of(line).ends_with('\r')) line.pop_back();
  if (text_of(line).starts_with(kByteOrderMark))
    line.erase(line.begin(), line.begin() + kByteOrderMark.size());
  return line;
}

void require_terminal(const std::string& need, const Flag& way_out) {
  if (!open_terminal())
    refuse(need + ", and there is no terminal to ask on; use " + way_out.name() + " FILE");
}

SecretBytes prompt_passphrase(const std::string& prompt) {
  console::clear_progress();
  FileSource keyboard(kTerminalPath);
  const Terminal terminal = open_terminal();
  if (!terminal) throw Error(Cause::system, "the terminal has gone");
  const NoEcho no_echo(fileno(terminal.get()));
  std::fputs((printable(prompt) + ": ").c_str(), terminal.get());
  std::fflush(terminal.get());
  SecretBytes passphrase = read_passphrase(keyboard);
  console::clear_progress();
  return passphrase;
}

}  // namespace latcrypt::cli
