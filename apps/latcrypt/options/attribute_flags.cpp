#include "options/attribute_flags.hpp"

#include <algorithm>

#include "terminal/console.hpp"
#include "terminal/text.hpp"

namespace latcrypt::cli {
namespace {

std::string trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(' ') + 1));
}

}  // namespace

std::vector<std::string> split_at_commas(std::string_view list) {
  std::vector<std::string> names;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    names.push_back(trimmed(list.substr(start, end - start)));
    start = end + 1;
  }
  return names;
}

std::vector<std::string> split_column_names(std::string_view list) {
  std::vector<std::string> names(1);
  bool is_quoted = false;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list[i] == ',' && !is_quoted) {
      names.emplace_back();
    } else if (list[i] != '"' || (!is_quoted && !trimmed(names.back()).empty())) {
      names.back() += list[i];
    } else if (is_quoted && list.substr(i, 2) == R"("")") {
      names.back() += list[i++];
    } else {
      is_quoted = !is_quoted;
    }
  }
  return names;
}

Schema read_schema(Session& session) {
  if (session.args().exactly_one({kSchema, kBools}) == kSchema) return Schema::load(session.open(kSchema));
  return Schema::of_bools(split_at_commas(join(session.args().values(kBools), ",")));
}

Policy warned_of(Policy policy) {
  for (const std::string& warning : policy.warnings()) console::warning(warning);
  return policy;
}

Policy read_policy(Session& session, const Schema& schema) {
  const bool is_text = session.args().exactly_one({kPolicy, kPolicyFile}) == kPolicy;
  return warned_of(is_text ? Policy::parse(schema, session.args().value(kPolicy))
                           : Policy::load(schema, session.open(kPolicyFile)));
}

void show_notes(const Policy& policy) {
  for (const std::string& note : policy.notes()) console::status("note: " + note);
}

}  // namespace latcrypt::cli
