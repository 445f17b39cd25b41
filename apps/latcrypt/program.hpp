#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "command.hpp"

/// The program as a whole, as its help, its man page and its completions describe it.
namespace latcrypt::cli {

inline constexpr std::string_view kProgramSummary = "Post-quantum access control from the shell";

/// These stand in place of a verb.
inline constexpr std::array kProgramFlags{
    Flag{"-h,--help", "", "Print the verbs; after a verb, its flags and examples"},
    Flag{"--version", "", "Print the version, and the back ends built in"},
    Flag{"--generate", "man|bash|zsh", "Print the man page, or a shell's completion script"},
};

inline constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kExitCodes{{
    {"0", "Done"},
    {"1", "The system failed: a missing file, a full disk"},
    {"2", "The request is wrong: a flag, a policy, a value, a file of the wrong kind"},
    {"3", "Not allowed: the policy does not hold, or the file is for someone else"},
    {"4", "A key, ciphertext or signature is damaged, cut short or forged"},
    {"5", "The back end or the broker is not available"},
    {"6", "Wrong passphrase"},
    {"7", "The files belong to different authorities"},
}};

inline constexpr std::string_view kProgramExamples = R"(
latcrypt setup kpabe --attributes hr,legal,urgent -o org
latcrypt keygen -k org.key --policy 'legal or hr and urgent' -o ana.key
echo 'Sign by Friday.' | latcrypt encrypt -p org.pub -A legal -o memo.lc
latcrypt decrypt -k ana.key memo.lc
)";

const std::vector<Command>& commands();
/// Refuses a word that is not a verb.
const Command& command_named(const std::string& verb);

/// Returns the text of `latcrypt --help`.
std::string overview();

}  // namespace latcrypt::cli
