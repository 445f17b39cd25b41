#include "offer.hpp"

#include "options/flags.hpp"
#include "terminal/text.hpp"

namespace latcrypt::cli {

Offer offer_for(const Flag& flag) {
  if (flag.value.find('|') != std::string_view::npos) return {split(flag.value, '|')};
  if (flag.value == "DIR") return {{}, Offer::Paths::folders};
  const bool is_path = flag.value == "FILE" || flag.value == "KEY" || flag.value == "PUB" || flag == kOutput;
  return {{}, is_path ? Offer::Paths::files : Offer::Paths::none};
}

Offer offer_for_operands(const Command& command) {
  const bool has_files = command.operands.usage.find("FILE") != std::string_view::npos;
  return {command.operand_words, has_files ? Offer::Paths::files : Offer::Paths::none};
}

}  // namespace latcrypt::cli
