#include <cerrno>
#include <cstdlib>
#include <new>

#include "age/plugin.hpp"
#include "files/output.hpp"
#include "manual/manual.hpp"
#include "options/parser.hpp"
#include "options/withheld.hpp"
#include "program.hpp"
#include "session.hpp"
#include "system/process.hpp"
#include "terminal/advice.hpp"
#include "terminal/console.hpp"
#include "terminal/text.hpp"

namespace latcrypt::cli {
namespace {

std::string generated(const std::string& kind) {
  if (kind == "man") return man_page();
  if (kind == "bash") return bash_completion();
  if (kind == "zsh") return zsh_completion();
  refuse("--generate takes man, bash or zsh");
}

int dispatch(const std::string& verb, const std::vector<std::string>& words) {
  if (verb == "--version") {
    print("latcrypt " + version() + " (back ends: " + join(built_in_backends()) + ")\n");
  } else if (verb == "--help" || verb == "-h" || verb == "help") {
    print(words.empty() ? overview() : help(command_named(words.front())));
  } else if (verb == "--generate") {
    print(generated(join(words, " ")));
  } else if (verb.starts_with("--generate=") && words.empty()) {
    print(generated(verb.substr(verb.find('=') + 1)));
  } else if (verb.starts_with(age::kPluginFlag) && words.empty()) {
    age::serve(verb.substr(age::kPluginFlag.size()));
  } else if (const Command& command = command_named(verb); auto arguments = parse(command, words)) {
    Session session(std::move(*arguments));
    command.run(session);
    console::clear_progress();
    return session.exit_code();
  } else {
    print(help(command));
  }
  return 0;
}

int fail(Cause cause, std::string_view message) {
  console::error(message);
  return static_cast<int>(cause);
}

int run(std::span<char*> argv) {
  try {
    prepare_process();
    if (argv.size() == 1 && std::string_view(argv[0]).ends_with(age::kPluginName))
      refuse("age starts this plugin by itself; 'latcrypt age --help' shows how to use it");
    if (argv.size() < 2) return dispatch("", {});
    withhold_from_messages({argv.begin() + 1, argv.end()});
    return dispatch(argv[1], {argv.begin() + 2, argv.end()});
  } catch (const Error& error) {
    if (error.system_code() == EPIPE) {
      // The reader has what it wanted. End as cat would, now that the secrets are wiped.
      console::clear_progress();
      die_of(SIGPIPE);
    }
    return fail(error.cause(), with_advice(error));
  } catch (const std::bad_alloc&) {
    return fail(Cause::system, "out of memory");
  } catch (const std::exception& error) {
    return fail(Cause::system, error.what());
  }
}

}  // namespace
}  // namespace latcrypt::cli

int main(int argc, char** argv) {
  const int code = latcrypt::cli::run({argv, static_cast<std::size_t>(argc)});
#ifdef LATCRYPT_SANITIZED
  return code;  // A sanitizer gives its verdict at exit.
#else
  // All is written and wiped. The libraries would take half a millisecond to free what the kernel frees
  // anyway.
  std::quick_exit(code);
#endif
}
