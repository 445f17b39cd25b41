#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace latcrypt::cli {

class Session;

/// One row of a verb's flag table. Flags with equal names are the same flag.
struct Flag {
  std::string_view names;  ///< "-o,--output" or "--force".
  /// What the help calls its value; empty if it takes none. Shells complete FILE, KEY, PUB and DIR as paths,
  /// and "a|b" as those words.
  std::string_view value;
  std::string_view help;
  bool repeats = false;

  /// What messages call the flag.
  [[nodiscard]] std::string name() const { return std::string(names.substr(0, names.find(','))); }
  [[nodiscard]] constexpr Flag with_help(std::string_view text) const {
    return {names, value, text, repeats};
  }
  bool operator==(const Flag& other) const { return names == other.names; }
};

/// The arguments that are not flags.
struct Operands {
  static constexpr std::size_t kMany = SIZE_MAX;

  std::string_view usage{};  ///< Such as "[FILE...]".
  std::size_t most = 0;
};

/// The flags that a verb takes only for one scheme.
struct SchemeFlags {
  std::string_view scheme;
  std::vector<Flag> flags;
};

/// A verb.
struct Command {
  std::string_view name;
  std::string_view summary;  ///< One line, for the list of verbs.
  std::string details{};     ///< Follows the summary in the verb's help.
  Operands operands{};
  std::vector<std::string> operand_words{};  ///< What shells offer, if the operands are not just files.
  std::vector<Flag> flags{};                 ///< Besides those that every verb takes.
  std::vector<SchemeFlags> scheme_flags{};
  /// Shell commands that succeed in an empty folder: a test runs them.
  std::string examples{};
  /// Throws Error to fail.
  void (*run)(Session&) = nullptr;
};

// Each is defined in commands/VERB.cpp, and listed in program.cpp.
Command setup_command();
Command keygen_command();
Command encrypt_command();
Command eval_command();
Command reencrypt_command();
Command decrypt_command();
Command classify_command();
Command sign_command();
Command verify_command();
Command policy_command();
Command proxy_command();
Command publish_command();
Command subscribe_command();
Command search_command();
Command inspect_command();
Command bench_command();

}  // namespace latcrypt::cli
