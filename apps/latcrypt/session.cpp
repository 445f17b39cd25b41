#include "session.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "options/withheld.hpp"
#include "terminal/advice.hpp"
#include "terminal/console.hpp"
#include "terminal/passphrase.hpp"

namespace latcrypt::cli {
namespace {

constexpr unsigned kMostThreads = 1024;
constexpr unsigned kLastDevice = 255;

BackendChoice backend_named(const std::string& name) {
  if (name == "auto") return BackendChoice::automatic;
  if (name == "cpu") return BackendChoice::cpu;
  if (name == "cuda") return BackendChoice::cuda;
  if (name == "reference") return BackendChoice::reference;
  refuse("--backend takes auto, cpu, cuda or reference, not '" + name + "'");
}

}  // namespace

Session::Session(Arguments arguments) : args_(std::move(arguments)), context_(context_options()) {
  args_.at_most_one({kQuiet, kVerbose});
  if (args_.has(kQuiet)) console::set_verbosity(console::Verbosity::quiet);
  if (args_.has(kVerbose)) console::set_verbosity(console::Verbosity::verbose);
  console::clear_progress();
  context_.on_warning([](const Error& warning) { console::warning(with_advice(warning)); });
}

ContextOptions Session::context_options() const {
  return {.backend = backend_named(args_.value_or(kBackend, "auto")),
          .threads = static_cast<unsigned>(args_.number(kThreads, 1, kMostThreads).value_or(0)),
          .device = static_cast<unsigned>(args_.number(kDevice, 0, kLastDevice).value_or(0)),
          .progress = console::progress,
          .log = [](LogLevel /*detail*/, std::string_view line) { console::detail(line); }};
}

FileSource& Session::open(const Flag& flag) { return open(flag, args_.value(flag)); }

FileSource& Session::open(const Flag& flag, const std::string& path) {
  try {
    return open(path);
  } catch (const Error& error) {
    // What should name a passphrase's file may be the passphrase itself.
    const bool may_be_passphrase = flag.names.ends_with("passphrase-file") && access(path.c_str(), F_OK) != 0;
    if (error.system_code() == 0 || !(may_be_passphrase || is_withheld(path))) throw;
    throw DetailedError(error).about("").saying(
        flag.name() +
        " takes a file name, and its value opens no file: " + std::strerror(error.system_code()));
  }
}

FileSource& Session::open(const std::string& path) { return inputs_.emplace_back(open_briefly(path)); }

FileSource& Session::open_operand() {
  return open(args_.operands().empty() ? std::string(kStandardStream) : args_.operands().front());
}

FileSource Session::open_briefly(const std::string& path) {
  FileSource in = path == kStandardStream ? open_standard_input() : FileSource(path);
  console::detail("reading " + in.name());
  return in;
}

FileSource Session::open_standard_input() {
  if (standard_input_taken_) args_.misused("standard input can serve for only one of the files");
  standard_input_taken_ = true;
  FileSource in = FileSource::standard_input();
  if (in.is_terminal()) console::status("reading from the terminal; end with Ctrl-D");
  return in;
}

SecretKey Session::secret_key(FileSource& in) {
  const auto passphrase = [&] {
    opened_protected_key_ = true;
    if (!passphrase_ && args_.has(kPassphraseFile)) passphrase_ = read_passphrase(open(kPassphraseFile));
    if (passphrase_) return *passphrase_;
    require_terminal("needs a passphrase", kPassphraseFile);
    return prompt_passphrase("Passphrase for " + in.name());
  };
  try {
    return SecretKey::load(in, {.passphrase = [&] { return last_passphrase_.emplace(passphrase()); }});
  } catch (const Error& error) {
    if (error.cause() != Cause::passphrase || !args_.has(kPassphraseFile)) throw;
    throw DetailedError(error).saying(
        error.what() + ("; the first line of " + args_.value(kPassphraseFile)) +
        " counts byte for byte, so check its spaces, and that it is saved as UTF-8");
  }
}

void Session::insist_on_warnings() const {
  if (args_.has(kQuiet)) console::set_verbosity(console::Verbosity::warnings);
}

void Session::report(Cause cause, const std::string& message) {
  console::error(message);
  exit_code_ = std::max(exit_code_, static_cast<int>(cause));
}

}  // namespace latcrypt::cli
