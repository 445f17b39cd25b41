#include "policy/names.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include <fmt/core.h>
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

constexpr std::size_t kListedNames = 6;

std::string key_of(std::string_view text) { return ascii_lower(to_nfc(text)); }

/// Counts the insertions, deletions, replacements and swaps of neighbours that turn one text into the other.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

const std::string* nearest(const std::vector<std::string>& names, std::string_view text) {
  if (text.size() > kMaxNameBytes) return nullptr;
  const std::string key = key_of(text);
  const std::string* best = nullptr;
  std::size_t least = std::min(key.size(), key.size() / 3 + 2);
  for (const std::string& name : names) {
    if (std::max(name.size(), key.size()) - std::min(name.size(), key.size()) >= least) continue;
    const std::size_t distance = edit_distance(key, ascii_lower(name));
    if (distance < least) {
      least = distance;
      best = &name;
    }
  }
  return best;
}

}  // namespace

std::string declared_name(std::string_view text) {
  if (text.empty()) refuse("a name cannot be empty");
  if (!is_printable(text)) refuse(shown(text) + " holds a control character, or is not UTF-8");
  if (trim(text) != text) refuse(shown(text) + " starts or ends with a space");
  std::string name = text.size() <= kMaxSpellingBytes ? to_nfc(text) : std::string(text);
  if (name.size() > kMaxNameBytes) {
    refuse(fmt::format("{} is over the limit of {} bytes for a name", shown(text), kMaxNameBytes));
  }
  return name;
}

bool Names::add(std::string name) {
  if (!index_.emplace(key_of(name), names_.size()).second) return false;
  names_.push_back(std::move(name));
  return true;
}

std::optional<std::size_t> Names::find(std::string_view text) const {
  if (text.size() > kMaxSpellingBytes) return std::nullopt;
  const auto found = index_.find(key_of(text));
  if (found == index_.end()) return std::nullopt;
  return found->second;
}

std::string Names::suggestion(std::string_view text, const std::string& otherwise) const {
  const std::string* name = nearest(names_, text);
  return name != nullptr ? "; did you mean " + shown(*name) + "?" : otherwise;
}

std::string Names::suggestion(std::string_view text) const {
  std::vector<std::string> first;
  for (const std::string& name : std::span(names_).first(std::min(names_.size(), kListedNames))) {
    first.push_back(shown(name));
  }
  if (names_.size() > kListedNames) first.emplace_back("...");
  return suggestion(text, first.empty() ? "" : "; it has " + join(first, ", "));
}

}  // namespace latcrypt::policy
