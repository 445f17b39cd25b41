#include <cerrno>
#include <new>

#include "console.hpp"
#include "output.hpp"
#include "parser.hpp"
#include "process.hpp"
#include "session.hpp"
#include "text.hpp"

namespace latcrypt::cli {
namespace {

constexpr const char* kUsage = R"(Usage: latcrypt VERB [FLAGS] [FILE...]

Post-quantum access control from the shell.

Verbs:
)";

constexpr const char* kEpilogue = R"(
'latcrypt VERB --help' lists a verb's flags; 'latcrypt --version' names the back ends.

Exit codes: 0 done, 1 system failure, 2 wrong request, 3 not allowed, 4 damaged file,
5 back end or broker not available, 6 wrong passphrase, 7 different authorities.

Examples:
  latcrypt setup kpabe --attributes hr,legal,urgent -o org
  latcrypt keygen -k org.key --policy 'legal or hr and urgent' -o ana.key
  echo 'Sign by Friday.' | latcrypt encrypt -p org.pub -A legal -o memo.lc
  latcrypt decrypt -k ana.key memo.lc
)";

const std::vector<Command>& commands() {
  // clang-format off
  static const std::vector<Command> all{
      setup_command(),
      keygen_command(),
      encrypt_command(),
      eval_command(),
      reencrypt_command(),
      decrypt_command(),
      classify_command(),
      sign_command(),
      verify_command(),
      policy_command(),
      proxy_command(),
      publish_command(),
      subscribe_command(),
      search_command(),
      inspect_command(),
      bench_command(),
  };
  // clang-format on
  return all;
}

const Command& command_named(const std::string& verb) {
  std::vector<std::string> verbs;
  for (const Command& command : commands()) {
    if (command.name == verb) return command;
    verbs.emplace_back(command.name);
  }
  const bool is_missing = verb.empty() || verb.starts_with('-');
  refuse((is_missing ? "a verb comes first" : "there is no verb '" + verb + "'") + "; choose from " +
         join(verbs) + ", or see 'latcrypt --help'");
}

std::string overview() {
  std::vector<std::pair<std::string_view, std::string_view>> rows;
  for (const Command& command : commands()) rows.emplace_back(command.name, command.summary);
  return kUsage + two_columns(rows) + kEpilogue;
}

int dispatch(const std::string& verb, const std::vector<std::string>& words) {
  if (verb == "--version") {
    print("latcrypt " + version() + " (back ends: " + join(built_in_backends()) + ")\n");
  } else if (verb == "--help" || verb == "-h" || verb == "help") {
    print(words.empty() ? overview() : help(command_named(words.front())));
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

int fail(Cause cause, const char* message) {
  console::error(message);
  return static_cast<int>(cause);
}

int run(std::span<char*> argv) {
  try {
    prepare_process();
    if (argv.size() < 2) return dispatch("", {});
    return dispatch(argv[1], {argv.begin() + 2, argv.end()});
  } catch (const Error& error) {
    if (error.system_code() == EPIPE) {
      // The reader has what it wanted. End as cat would, now that the secrets are wiped.
      console::clear_progress();
      die_of(SIGPIPE);
    }
    return fail(error.cause(), error.what());
  } catch (const std::bad_alloc&) {
    return fail(Cause::system, "out of memory");
  } catch (const std::exception& error) {
    return fail(Cause::system, error.what());
  }
}

}  // namespace
}  // namespace latcrypt::cli

int main(int argc, char** argv) { return latcrypt::cli::run({argv, static_cast<std::size_t>(argc)}); }
