#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"

namespace latcrypt::cli {

/// Throws Cause::request.
[[noreturn]] void refuse(const std::string& message);

/// What the user gave a verb. Whatever is wrong or missing throws Cause::request.
class Arguments {
 public:
  struct Given {
    Flag flag;
    std::vector<std::string> values;
  };

  Arguments(const Command& command, std::vector<Given> flags, std::vector<std::string> operands);

  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }

  [[nodiscard]] bool has(const Flag& flag) const;
  /// Returns the value of a flag, and refuses the request if the flag is missing.
  [[nodiscard]] const std::string& value(const Flag& flag) const;
  [[nodiscard]] std::string value_or(const Flag& flag, std::string_view fallback) const;
  [[nodiscard]] std::vector<std::string> values(const Flag& flag) const;
  /// Returns the value as a whole number from `least` to `most`, if the flag was given.
  [[nodiscard]] std::optional<std::uint64_t> number(const Flag& flag, std::uint64_t least,
                                                    std::uint64_t most) const;

  /// Refuses any two of these together.
  void at_most_one(std::initializer_list<Flag> flags) const;
  /// Returns the flag that was given, and refuses none or several.
  [[nodiscard]] Flag exactly_one(std::initializer_list<Flag> flags) const;
  /// Refuses a scheme that the verb does not serve, and the flags that it takes only for other schemes.
  void restrict_to(std::string_view scheme) const;
  /// Here `key` is the flag whose file has that scheme.
  void restrict_to(std::string_view scheme, const Flag& key) const;

  /// Refuses the request, and points to the verb's help.
  [[noreturn]] void misused(const std::string& cause) const;

 private:
  [[nodiscard]] const Given* find(const Flag& flag) const;

  const Command& command_;
  std::vector<Given> flags_;
  std::vector<std::string> operands_;
};

/// Refuses a request, and points to the verb's help.
[[noreturn]] void misused(const Command& command, const std::string& cause);

}  // namespace latcrypt::cli
