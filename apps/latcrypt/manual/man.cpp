#include "latcrypt/context.hpp"
#include "manual.hpp"
#include "options/flag_table.hpp"
#include "program.hpp"
#include "terminal/text.hpp"

namespace latcrypt::cli {
namespace {

constexpr std::string_view kManDescription = R"(.SH DESCRIPTION
An authority issues keys for policies.
Anyone encrypts a file under its attributes, and only a key whose policy holds opens it.
Other schemes give ciphertext-policy and identity-based encryption, signatures, proxy re-encryption
and inner products of encrypted rows.
All rest on ring lattices.
The code is unaudited.
.PP
Only
.B setup
names a scheme; the other verbs learn it from their keys.
Input is the last argument, or standard input.
Output goes to standard output, or to the file that
.B \-o
names, which is written whole or not at all.
)";

constexpr std::string_view kManTail = R"(.SH ENVIRONMENT
.TP
.B LATCRYPT_BROKER
The broker's URL, where
.B \-\-broker
is not given.
.SH SEE ALSO
The manual, which starts at
.I share/doc/latcrypt/README.md
under the prefix where latcrypt is installed.
Read its
.I docs/security.md
before you rely on a scheme.
)";

/// Roff would turn quotes and dashes into typographic ones, which a shell does not take.
std::string roff(std::string_view text) {
  std::string result = "\\&";
  for (const char c : text) {
    switch (c) {
      case '\\':
        result += "\\e";
        break;
      case '-':
        result += "\\-";
        break;
      case '\'':
        result += "\\(aq";
        break;
      case '`':
        result += "\\(ga";
        break;
      case '^':
        result += "\\(ha";
        break;
      case '~':
        result += "\\(ti";
        break;
      case '\n':
        result += ' ';
        break;
      default:
        result += c;
    }
  }
  return result;
}

std::string roff_item(const std::string& tag, std::string_view meaning) {
  return ".TP\n" + tag + "\n" + roff(meaning) + "\n";
}

std::string roff_bold(std::string_view text) { return "\\fB" + roff(text) + "\\fR"; }

std::string roff_flag(const Flag& flag) {
  std::vector<std::string> names = split(flag.names, ',');
  for (std::string& name : names) name = roff_bold(name);
  return roff_item(join(names) + (flag.value.empty() ? "" : " \\fI" + roff(flag.value) + "\\fR"), flag.help);
}

/// Indented lines keep their shape, and the others are filled.
std::string roff_paragraphs(std::string_view text) {
  std::string result;
  bool shaped = false;
  for (const std::string& line : split(text, '\n')) {
    if (line.starts_with(' ') != shaped) result += shaped ? ".EE\n.PP\n" : ".PP\n.EX\n";
    shaped = line.starts_with(' ');
    result += (line.empty() ? ".PP" : roff(line)) + "\n";
  }
  return result + (shaped ? ".EE\n" : "");
}

std::string roff_verb(const Command& command) {
  std::string text = ".SS latcrypt " + std::string(command.name) + " \\fR[FLAGS] " +
                     roff(command.operands.usage) + "\n" +
                     roff_paragraphs(std::string(command.summary) + ".\n" + command.details);
  std::string heading = "Flags";
  for (const FlagRow& row : flag_table(command)) {
    if (row.heading == kEveryVerbHeading) continue;
    if (row.heading != heading) text += ".PP\n" + roff(row.heading) + ":\n";
    heading = row.heading;
    text += roff_flag(row.flag);
  }
  return text + ".PP\nExamples:\n" + roff_paragraphs(indented(command.examples));
}

}  // namespace

std::string man_page() {
  // No word is broken at a line's end, since it may be a flag.
  std::string text = ".TH LATCRYPT 1 \"\" \"latcrypt " + version() + "\"\n.nr HY 0\n.nh\n.ad l\n";
  text += ".SH NAME\nlatcrypt \\- " + std::string(kProgramSummary) + "\n";
  text += ".SH SYNOPSIS\n.B latcrypt\n.I VERB\n.RI [ FLAGS \"] [\" FILE ...]\n";
  text.append(kManDescription).append(".SH OPTIONS\n.SS In place of a verb\n");
  for (const Flag& flag : kProgramFlags) text += roff_flag(flag);
  text.append(".SS ").append(kEveryVerbHeading).append("\n");
  for (const FlagRow& row : flag_table({})) text += roff_flag(row.flag);
  text += ".SH VERBS\n";
  for (const Command& command : commands()) text += roff_verb(command);
  text += ".SH EXIT STATUS\n";
  for (const auto& [code, meaning] : kExitCodes) text += roff_item(roff_bold(code), meaning);
  return (text + ".SH EXAMPLES\n" + roff_paragraphs(indented(kProgramExamples))).append(kManTail);
}

}  // namespace latcrypt::cli
