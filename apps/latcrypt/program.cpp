#include "program.hpp"

#include "options/arguments.hpp"
#include "terminal/text.hpp"

namespace latcrypt::cli {

const std::vector<Command>& commands() {
  // clang-format off
  static const std::vector<Command> all{
      setup_command(),
      keygen_command(),
      keys_command(),
      revoke_command(),
      rotate_command(),
      encrypt_command(),
      eval_command(),
      reencrypt_command(),
      decrypt_command(),
      list_command(),
      reseal_command(),
      passphrase_command(),
      classify_command(),
      sign_command(),
      verify_command(),
      schema_command(),
      policy_command(),
      proxy_command(),
      publish_command(),
      subscribe_command(),
      search_command(),
      inspect_command(),
      age_command(),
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
  Columns verbs;
  for (const Command& command : commands()) verbs.emplace_back(command.name, command.summary);
  Columns flags;
  for (const Flag& flag : kProgramFlags)
    flags.emplace_back(join({std::string(flag.names), std::string(flag.value)}, " "), flag.help);
  return "Usage: latcrypt VERB [FLAGS] [FILE...]\n\n" + std::string(kProgramSummary) + ".\n\nVerbs:\n" +
         two_columns(verbs) + "\nIn place of a verb:\n" + two_columns(flags) + "\nExit codes:\n" +
         two_columns({kExitCodes.begin(), kExitCodes.end()}) + "\nExamples:\n" + indented(kProgramExamples);
}

}  // namespace latcrypt::cli
