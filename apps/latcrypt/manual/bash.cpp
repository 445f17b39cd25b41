#include "manual.hpp"
#include "offer.hpp"
#include "options/flag_table.hpp"
#include "program.hpp"
#include "terminal/text.hpp"

namespace latcrypt::cli {
namespace {

// It needs nothing from the bash-completion package. Bash splits "--flag=value" into three words.
constexpr std::string_view kBashHead = R"sh(# Bash completion for latcrypt, from 'latcrypt --generate bash'.

# _latcrypt_offer WORDS [default|dirnames] leaves paths to bash, where no word fits.
_latcrypt_offer() {
  mapfile -t COMPREPLY < <(compgen -W "$1" -- "$current")
  [[ -z ${2-} ]] || compopt -o "$2"
}

# _latcrypt_rest FLAGS WORDS [default|dirnames]
_latcrypt_rest() {
  if [[ $current == -* && " ${COMP_WORDS[*]:0:COMP_CWORD} " != *' -- '* ]]; then
    _latcrypt_offer "$1"
  else
    _latcrypt_offer "${@:2}"
  fi
}

_latcrypt() {
  local current=$2 previous=$3 verb=
  ((COMP_CWORD == 1)) || verb=${COMP_WORDS[1]}
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  case $verb:$previous in
)sh";

constexpr std::string_view kBashTail = R"sh(  esac
}

complete -F _latcrypt latcrypt
)sh";

std::string bash_arguments(const Offer& offer) {
  std::string words = "'" + join(offer.words, " ") + "'";
  if (offer.paths == Offer::Paths::none) return words;
  return words + (offer.paths == Offer::Paths::files ? " default" : " dirnames");
}

std::string bash_value_case(std::string_view verb, const Flag& flag) {
  if (flag.value.empty()) return {};
  std::vector<std::string> patterns = split(flag.names, ',');
  for (std::string& pattern : patterns) pattern.insert(0, std::string(verb) + ":");
  return "    " + join(patterns, " | ") + ") _latcrypt_offer " + bash_arguments(offer_for(flag)) + " ;;\n";
}

std::string bash_rest_case(std::string_view verb, const std::vector<std::string>& flags, const Offer& offer) {
  return "    " + std::string(verb) + ":*) _latcrypt_rest '" + join(flags, " ") + "' " +
         bash_arguments(offer) + " ;;\n";
}

}  // namespace

std::string bash_completion() {
  std::string text(kBashHead);
  Offer verbs;
  for (const Command& command : commands()) {
    verbs.words.emplace_back(command.name);
    std::vector<std::string> flags;
    for (const FlagRow& row : flag_table(command)) {
      text += bash_value_case(command.name, row.flag);
      for (const std::string& name : split(row.flag.names, ',')) flags.push_back(name);
    }
    text += bash_rest_case(command.name, flags, offer_for_operands(command));
  }
  std::vector<std::string> flags;
  for (const Flag& flag : kProgramFlags) {
    text += bash_value_case(flag.name(), flag);
    for (const std::string& name : split(flag.names, ',')) flags.push_back(name);
  }
  return (text + bash_rest_case("", flags, verbs)).append(kBashTail);
}

}  // namespace latcrypt::cli
