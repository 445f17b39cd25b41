// This is the only file that includes CLI11, which is slow to compile.
#include "options/parser.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "options/flag_table.hpp"
#include "options/withheld.hpp"
#include "terminal/text.hpp"

namespace latcrypt::cli {
namespace {

constexpr std::size_t kHelpColumn = 31;

void declare(CLI::App& app, const std::vector<FlagRow>& rows) {
  app.set_help_flag();
  // Operands come as extras, because CLI11 would read a file named "[a,b]" as a list.
  app.allow_extras();
  for (const auto& [flag, heading] : rows) {
    const std::string names(flag.names);
    const std::string text(flag.help);
    CLI::Option* option =
        flag.value.empty()
            ? app.add_flag(names, text)->disable_flag_override()
            : app.add_option(names, CLI::callback_t{}, text)->option_text(std::string(flag.value));
    option->take_all()->type_name(std::string(flag.value))->group(heading);
  }
}

std::vector<std::string> operands_of(const Command& command, const std::vector<std::string>& extras) {
  std::vector<std::string> operands;
  bool flags_ended = false;
  for (const std::string& word : extras) {
    if (flags_ended || word.size() < 2 || word.front() != '-') {
      operands.push_back(word);
    } else if (word == "--") {
      flags_ended = true;
    } else {
      misused(command, std::string(command.name) + " has no flag " + word.substr(0, word.find('=')));
    }
  }
  return operands;
}

}  // namespace

std::optional<Arguments> parse(const Command& command, const std::vector<std::string>& words) {
  refuse_pasted_keys(command, words);
  const std::vector<FlagRow> rows = flag_table(command);
  CLI::App app;
  declare(app, rows);
  // CLI11 would give an empty "--output=" the next word as its value, and that may be the input's name.
  for (auto word = words.begin(); word != words.end() && *word != "--"; ++word) {
    if (word->starts_with("--") && word->find('=') == word->size() - 1)
      misused(command, *word + " has no value");
  }
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    misused(command, error.what());
  }
  if (app.count(kHelp.name()) != 0) return std::nullopt;

  std::vector<Arguments::Given> given;
  for (const FlagRow& row : rows) {
    const CLI::Option* option = app.get_option(row.flag.name());
    if (option->count() != 0) given.push_back({row.flag, option->results()});
  }
  return Arguments(command, std::move(given), operands_of(command, app.remaining()));
}

std::string help(const Command& command) {
  CLI::App app;
  declare(app, flag_table(command));
  CLI::Formatter formatter;
  formatter.column_width(kHelpColumn);

  std::string text = "Usage: latcrypt " + std::string(command.name) + " [FLAGS]";
  if (!command.operands.usage.empty()) text += " " + std::string(command.operands.usage);
  text += "\n\n" + std::string(command.summary) + ".\n" + command.details;
  text += CLI::detail::find_and_replace(formatter.make_groups(&app, CLI::AppFormatMode::Normal), "\n\n\n",
                                        "\n\n");
  return text + "\nExamples:\n" + indented(command.examples);
}

}  // namespace latcrypt::cli
