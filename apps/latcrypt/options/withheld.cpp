#include "options/withheld.hpp"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <optional>

#include "options/arguments.hpp"
#include "options/flag_table.hpp"
#include "terminal/console.hpp"
#include "terminal/text.hpp"

namespace latcrypt::cli {
namespace {

constexpr std::size_t kLongestRepeated = NAME_MAX;

bool names_a_file(const std::string& word) { return access(word.c_str(), F_OK) == 0; }

bool holds_key(const std::string& word) {
  const auto has = [&](const char* part) { return word.find(part) != std::string::npos; };
  // Without quotes, the shell cuts armor into words at each space.
  const bool is_armor = (has("-----BEGIN ") && has("-----END ")) || word.ends_with("-----BEGIN");
  const bool is_binary = has(R"({"format":)") && has(R"(,"checksum":")");
  // These are the starts of the two forms in base64, which is how CI systems tend to store a key.
  const bool is_base64 = has("LS0tLS1CRUdJTi") || has("eyJmb3JtYXQiOjEsImNoZWNrc3VtIjoi");
  return (is_armor || is_binary || is_base64) && !names_a_file(word);
}

// A value follows its flag as "--key VALUE", "--key=VALUE" or "-kVALUE".
std::optional<Flag> flag_of_value(const Command& command, const std::string& previous,
                                  const std::string& word) {
  for (const FlagRow& row : flag_table(command)) {
    if (row.flag.value.empty()) continue;
    for (const std::string& name : split(row.flag.names, ',')) {
      if (previous == name || word.starts_with(name.size() == 2 ? name : name + "=")) return row.flag;
    }
  }
  return std::nullopt;
}

void withhold_login(const std::string& word) {
  const std::size_t start = word.find("://");
  const std::size_t end = word.rfind('@');
  if (start < end && end != std::string::npos)
    console::withhold(word.substr(start, end + 1 - start), "://...@");
}

}  // namespace

bool is_withheld(const std::string& argument) {
  if (argument.find('\n') != std::string::npos) return !names_a_file(argument);
  if (argument.size() <= kLongestRepeated) return false;
  // A deep path is no secret, even if its last part is yet to be made.
  const std::size_t name = argument.rfind('/') + 1;
  return argument.size() - name > NAME_MAX || !names_a_file(argument.substr(0, name));
}

void withhold_from_messages(const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    withhold_login(word);
    // A message may quote the whole word, or only the flag or the value in it.
    std::vector<std::string> parts{word};
    if (const std::size_t equals = word.find('='); equals != std::string::npos) {
      parts.push_back(word.substr(0, equals));
      parts.push_back(word.substr(equals + 1));
    }
    if (word.size() > 2 && word[0] == '-' && word[1] != '-') parts.push_back(word.substr(2));
    for (const std::string& part : parts) {
      if (is_withheld(part))
        console::withhold(part, "(" + std::to_string(part.size()) + " bytes, not shown)");
    }
  }
}

void refuse_pasted_keys(const Command& command, const std::vector<std::string>& words) {
  const auto word = std::ranges::find_if(words, holds_key);
  if (word == words.end()) return;
  const std::optional<Flag> flag = flag_of_value(command, word == words.begin() ? "" : word[-1], *word);
  if (!flag) refuse("an argument holds the contents of a key or a like file; give the file's name");
  const bool takes_file = flag->value == "FILE" || flag->value == "KEY" || flag->value == "PUB";
  refuse(flag->name() + (takes_file ? " takes a file name, not the file's contents"
                                    : " does not take the contents of a key or a like file"));
}

}  // namespace latcrypt::cli
