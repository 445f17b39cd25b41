// The only file that includes CLI11, which is slow to compile.
#include "parser.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "flags.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kHelp{"-h,--help", "", "Print this help"};
constexpr std::size_t kHelpColumn = 31;

struct Row {
  Flag flag;
  std::string heading;
};

std::vector<Row> table_of(const Command& command) {
  std::vector<Row> rows;
  for (const Flag& flag : command.flags) rows.push_back({flag, "Flags"});
  for (const auto& [scheme, flags] : command.scheme_flags) {
    for (const Flag& flag : flags) {
      const auto shared =
          std::find_if(rows.begin(), rows.end(), [&](const Row& row) { return row.flag == flag; });
      if (shared == rows.end()) {
        rows.push_back({flag, "Flags for " + std::string(scheme)});
      } else {
        shared->heading += ", " + std::string(scheme);
      }
    }
  }
  for (const Flag& flag : kEveryVerb) rows.push_back({flag, "Flags of every verb"});
  rows.push_back({kHelp, rows.back().heading});
  return rows;
}

void declare(CLI::App& app, const std::vector<Row>& rows) {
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

std::string indented(const std::string& text) {
  std::string result;
  for (const std::string& line : CLI::detail::split(text, '\n'))
    result += (line.empty() ? "" : "  " + line) + "\n";
  return result;
}

}  // namespace

std::optional<Arguments> parse(const Command& command, const std::vector<std::string>& words) {
  const std::vector<Row> rows = table_of(command);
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
  for (const Row& row : rows) {
    const CLI::Option* option = app.get_option(row.flag.name());
    if (option->count() != 0) given.push_back({row.flag, option->results()});
  }
  return Arguments(command, std::move(given), operands_of(command, app.remaining()));
}

std::string help(const Command& command) {
  CLI::App app;
  declare(app, table_of(command));
  CLI::Formatter formatter;
  formatter.column_width(kHelpColumn);

  std::string text = "Usage: latcrypt " + std::string(command.name) + " [FLAGS]";
  if (!command.operands.usage.empty()) text += " " + std::string(command.operands.usage);
  text += "\n\n" + std::string(command.summary) + ".\n" + command.details;
  text += CLI::detail::find_and_replace(formatter.make_groups(&app, CLI::AppFormatMode::Normal), "\n\n\n",
                                        "\n\n");
  return text + "\nExamples:\n" + indented(CLI::detail::trim_copy(command.examples));
}

}  // namespace latcrypt::cli
