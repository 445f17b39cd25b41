#include "manual.hpp"
#include "offer.hpp"
#include "options/flag_table.hpp"
#include "program.hpp"
#include "terminal/text.hpp"

namespace latcrypt::cli {
namespace {

constexpr std::string_view kZshHead = R"sh(#compdef latcrypt
# Zsh completion for latcrypt, from 'latcrypt --generate zsh'.

local verb=
if (( CURRENT > 2 )) && [[ $words[2] != -* ]]; then
  verb=$words[2]
  shift words
  (( CURRENT-- ))
fi

case $verb in
)sh";

/// Text for a part of a specification of `_arguments`, which then goes between single quotes.
std::string zsh_escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (std::string_view("[]:\\$`\"").find(c) != std::string_view::npos) result += '\\';
    result += c == '\'' ? "'\\''" : std::string(1, c == '\n' ? ' ' : c);
  }
  return result;
}

std::string zsh_action(const Offer& offer) {
  if (offer.paths == Offer::Paths::folders) return "_files -/";
  const bool has_files = offer.paths == Offer::Paths::files;
  if (offer.words.empty()) return has_files ? "_files" : " ";
  const std::string words = join(offer.words, " ");
  return has_files ? "{compadd " + words + " || _files}" : "(" + words + ")";
}

/// A line for each of the flag's names. Once it is given, zsh no longer offers what `excluded` lists.
std::string zsh_flag(const Flag& flag, const std::string& excluded) {
  std::string text;
  for (const std::string& name : split(flag.names, ',')) {
    text.append(" \\\n    '").append(flag.repeats ? "*" : "(" + excluded + ")").append(name);
    if (!flag.value.empty()) text += name.starts_with("--") ? "=" : "+";
    text += "[" + zsh_escaped(flag.help) + "]";
    if (!flag.value.empty()) text += ":" + zsh_escaped(flag.value) + ":" + zsh_action(offer_for(flag));
    text += "'";
  }
  return text;
}

std::string zsh_verb_case(const Command& command) {
  std::string text = "  " + std::string(command.name) + ") _arguments -s -S :";
  for (const FlagRow& row : flag_table(command))
    text += zsh_flag(row.flag, join(split(row.flag.names, ','), " "));
  if (command.operands.most != 0) {
    text.append(" \\\n    '").append(command.operands.most == 1 ? "1:" : "*:");
    text += zsh_escaped(command.operands.usage) + ":" + zsh_action(offer_for_operands(command)) + "'";
  }
  return text + " ;;\n";
}

}  // namespace

std::string zsh_completion() {
  std::string text(kZshHead);
  std::string verbs;
  for (const Command& command : commands()) {
    text += zsh_verb_case(command);
    verbs += " " + std::string(command.name) + "\\:\"" + zsh_escaped(command.summary) + "\"";
  }
  text += "  '') _arguments :";
  for (const Flag& flag : kProgramFlags) text += zsh_flag(flag, "- 1");
  return text + " \\\n    '1:verb:((" + verbs + "))' ;;\nesac\n";
}

}  // namespace latcrypt::cli
