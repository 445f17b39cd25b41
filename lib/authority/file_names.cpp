#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "authority/history.hpp"
#include "base/text.hpp"
#include "latcrypt/ledger.hpp"

namespace latcrypt {
namespace {

constexpr std::size_t kLongestStem = 200;

// Names with one folded form are one file on some file systems.
std::string folded_name(const std::string& name) {
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> folded(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(name.c_str())), std::free);
  return folded ? reinterpret_cast<const char*>(folded.get()) : ascii_lower(name);
}

std::string wanted_stem(const IssuedKey& key) {
  if (!key.holder().empty()) return key.holder();
  return key.state().rights.identity.value_or("serial-" + std::to_string(key.serial()));
}

// A first dot would hide the file, and a first hyphen would make its name a flag.
std::string safe_stem(std::string_view name) {
  name = name.substr(0, kLongestStem);
  std::string stem(name.substr(0, utf8_prefix_size(name)));
  const auto is_unsafe = [](char c) {
    return static_cast<unsigned char>(c) < ' ' ||
           std::string_view(R"(/\:*?"<>|)").find(c) != std::string_view::npos;
  };
  std::ranges::replace_if(stem, is_unsafe, '_');
  std::fill_n(stem.begin(), std::min(stem.find_first_not_of(".-"), stem.size()), '_');
  return stem;
}

}  // namespace

// Holders whose names need no change choose first, so no file bears one holder's name and another's key.
std::vector<std::string> key_file_names(const std::vector<IssuedKey>& keys,
                                        const std::vector<std::string>& reserved) {
  std::set<std::string> taken;
  for (const std::string& name : reserved) taken.insert(folded_name(name));
  std::vector<std::string> names(keys.size());
  const auto claim = [&](std::size_t index, const std::string& stem) {
    if (taken.insert(folded_name(stem + ".key")).second) names[index] = stem + ".key";
  };
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::string& holder = keys[i].holder();
    if (!holder.empty() && safe_stem(holder) == holder) claim(i, holder);
  }
  std::map<std::string, std::size_t> tries;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::string stem = safe_stem(wanted_stem(keys[i]));
    while (names[i].empty()) {
      const std::size_t count = ++tries[stem];
      claim(i, count == 1 ? stem : stem + "-" + std::to_string(count));
    }
  }
  return names;
}

}  // namespace latcrypt
