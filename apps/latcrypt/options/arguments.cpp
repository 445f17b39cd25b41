#include "options/arguments.hpp"

#include <algorithm>
#include <charconv>

#include "files/paths.hpp"
#include "latcrypt/error.hpp"
#include "options/flags.hpp"
#include "terminal/text.hpp"

namespace latcrypt::cli {
namespace {

std::string usage_of(const Flag& flag) {
  return flag.value.empty() ? flag.name() : flag.name() + " " + std::string(flag.value);
}

}  // namespace

void refuse(const std::string& message) { throw Error(Cause::request, message); }

void misused(const Command& command, const std::string& cause) {
  refuse(cause + "; see 'latcrypt " + std::string(command.name) + " --help'");
}

Arguments::Arguments(const Command& command, std::vector<Given> flags, std::vector<std::string> operands)
    : command_(command), flags_(std::move(flags)), operands_(std::move(operands)) {
  for (const auto& [flag, values] : flags_) {
    if (values.size() > 1 && !flag.value.empty() && !flag.repeats) misused(flag.name() + " is given twice");
  }
  if (operands_.size() > command.operands.most) {
    // The argument may be the passphrase, so it is not quoted.
    if (has(kPassphrase))
      misused(kPassphrase.name() + " takes no value, but prompts; for a script, use " +
              kNewPassphraseFile.name());
    misused("unexpected argument '" + operands_[command.operands.most] +
            "' (a value with spaces goes in quotes)");
  }
}

const Arguments::Given* Arguments::find(const Flag& flag) const {
  for (const Given& given : flags_) {
    if (given.flag == flag) return &given;
  }
  return nullptr;
}

bool Arguments::has(const Flag& flag) const { return find(flag) != nullptr; }

const std::string& Arguments::value(const Flag& flag) const {
  const Given* given = find(flag);
  if (given == nullptr) misused(std::string(command_.name) + " needs " + usage_of(flag));
  return given->values.front();
}

std::string Arguments::value_or(const Flag& flag, std::string_view fallback) const {
  return has(flag) ? value(flag) : std::string(fallback);
}

std::vector<std::string> Arguments::values(const Flag& flag) const {
  const Given* given = find(flag);
  return given != nullptr ? given->values : std::vector<std::string>{};
}

std::optional<std::uint64_t> Arguments::number(const Flag& flag, std::uint64_t least,
                                               std::uint64_t most) const {
  if (!has(flag)) return std::nullopt;
  const std::string& text = value(flag);
  const char* const end = text.data() + text.size();
  std::uint64_t number = 0;
  const auto [stop, failure] = std::from_chars(text.data(), end, number);
  if (failure != std::errc{} || stop != end || number < least || number > most) {
    refuse(flag.name() + " takes a whole number from " + std::to_string(least) + " to " +
           std::to_string(most) + ", not '" + text + "'");
  }
  return number;
}

void Arguments::at_most_one(std::initializer_list<Flag> flags) const {
  std::vector<std::string> present;
  for (const Flag& flag : flags) {
    if (has(flag)) present.push_back(flag.name());
  }
  if (present.size() > 1) misused(present[0] + " and " + present[1] + " do not go together");
}

Flag Arguments::exactly_one(std::initializer_list<Flag> flags) const {
  at_most_one(flags);
  std::vector<std::string> choices;
  for (const Flag& flag : flags) {
    if (has(flag)) return flag;
    choices.push_back(usage_of(flag));
  }
  misused(std::string(command_.name) + " needs " + join(choices, " or "));
}

void Arguments::restrict_to(std::string_view scheme) const {
  restrict_to(scheme, has(kKey) ? kKey : kPublicKey);
}

void Arguments::restrict_to(std::string_view scheme, const Flag& key) const {
  const auto& schemes = command_.scheme_flags;
  const std::string verb(command_.name);
  const auto own = std::find_if(schemes.begin(), schemes.end(),
                                [&](const SchemeFlags& entry) { return entry.scheme == scheme; });
  if (own == schemes.end()) {
    std::vector<std::string> wanted;
    wanted.reserve(schemes.size());
    for (const SchemeFlags& entry : schemes) wanted.emplace_back(entry.scheme);
    throw file_error(Cause::request, value(key),
                     verb + " does not work with " + std::string(scheme) +
                         " keys; a key of one of these schemes is wanted: " + join(wanted));
  }
  for (const SchemeFlags& other : schemes) {
    for (const Flag& flag : other.flags) {
      if (!has(flag) || std::count(own->flags.begin(), own->flags.end(), flag) != 0) continue;
      misused(verb + " takes " + flag.name() + " for " + std::string(other.scheme) + " keys, not for " +
              std::string(scheme) + " keys");
    }
  }
}

void Arguments::misused(const std::string& cause) const { cli::misused(command_, cause); }

}  // namespace latcrypt::cli
