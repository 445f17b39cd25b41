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
  /// The help shows this for the value. It is empty if the flag takes none. Shells complete FILE, KEY, PUB
  /// and DIR as paths, and "a|b" as those words.
  std::string_view value;
  std::string_view help;
  bool repeats = false;

  /// Messages call the flag by its first name.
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
  std::string_view summary;  ///< The list of verbs shows this line.
  std::string details{};     ///< The verb's help shows this after the summary.
  Operands operands{};
  std::vector<std::string> operand_words{};  ///< Shells offer these as operands.
  std::vector<Flag> flags{};                 ///< These come besides every verb's flags.
  std::vector<SchemeFlags> scheme_flags{};
  /// These shell commands must succeed in an empty folder, as a test runs them.
  std::string examples{};
  /// The verb fails by throwing Error.
  void (*run)(Session&) = nullptr;
};

// Each is defined in commands/VERB.cpp, and listed in program.cpp.
Command setup_command();
Command keygen_command();
Command keys_command();
Command revoke_command();
Command rotate_command();
Command encrypt_command();
Command eval_command();
Command reencrypt_command();
Command decrypt_command();
Command list_command();
Command reseal_command();
Command passphrase_command();
Command classify_command();
Command sign_command();
Command verify_command();
Command schema_command();
Command policy_command();
Command proxy_command();
Command publish_command();
Command subscribe_command();
Command search_command();
Command inspect_command();
Command age_command();
Command bench_command();

}  // namespace latcrypt::cli
