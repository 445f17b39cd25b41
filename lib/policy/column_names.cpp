#include "policy/column_names.hpp"

#include <algorithm>

#include <fmt/core.h>
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

/// Returns a column's name, with spaces for its no-break spaces.
std::string spaced(std::string_view field) {
  std::string name;
  for (field = trim(field); !field.empty();) {
    if (take_prefix(field, "\u00A0")) {
      name += ' ';
    } else {
      name += field.front();
      field.remove_prefix(1);
    }
  }
  return name;
}

/// Returns what is the same in unit_price, Unit Price and unitPrice. _price is another name than price.
std::string letters_of(std::string_view name) {
  constexpr std::string_view kJoints = " \t\r\n_-";
  const std::string text = ascii_lower(to_nfc(spaced(name)));
  const std::size_t first = text.find_first_not_of(kJoints);
  const std::size_t last = text.find_last_not_of(kJoints);
  std::string letters;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (i < first || i > last || kJoints.find(text[i]) == std::string_view::npos) letters += text[i];
  }
  return letters;
}

/// A wrong encoding changes only what is not ASCII, so this writes one ? for each run of that. It leaves a
/// name that is mostly in another script as it is, since all such names would look alike.
std::string ascii_outline(const std::string& letters) {
  std::string outline;
  for (const char c : letters) {
    const char kept = static_cast<unsigned char>(c) < 0x80 ? c : '?';
    if (kept != '?' || !outline.ends_with('?')) outline += kept;
  }
  return std::ssize(outline) > 3 * std::ranges::count(outline, '?') ? outline : letters;
}

/// Returns the names in a row, each in its wanted spelling if it is wanted.
Names names_in(const Names& wanted, const std::vector<std::string>& fields) {
  Names names;
  for (const std::string& field : fields) {
    if (field.empty() || field.size() > kMaxSpellingBytes) continue;
    const std::optional<std::size_t> index = find_column_name(wanted, field);
    names.add(index ? wanted.list()[*index] : std::string(trim(field)));
  }
  return names;
}

/// Returns the first name that is needed, and is not among `names`.
const std::string* first_missing(const Names& wanted, const std::vector<bool>& needed, const Names& names) {
  for (std::size_t i = 0; i < needed.size(); ++i) {
    if (needed[i] && !names.find(wanted.list()[i])) return &wanted.list()[i];
  }
  return nullptr;
}

}  // namespace

// An attribute's own name may hold a no-break space.
std::optional<std::size_t> find_column_name(const Names& names, std::string_view field) {
  const std::optional<std::size_t> index = names.find(trim(field));
  return index ? index : names.find(spaced(field));
}

std::string outline_of(std::string_view name) { return ascii_outline(letters_of(name)); }

table::NamedColumns named_columns(const Names& names, const std::vector<bool>& needed) {
  const auto match = [&names, needed](const std::vector<std::string>& fields) {
    const Names given = names_in(names, fields);
    const auto count = std::ranges::count_if(
        names.list(), [&](const std::string& name) { return given.find(name).has_value(); });
    return table::HeaderMatch{count > 0 && first_missing(names, needed, given) == nullptr,
                              static_cast<std::size_t>(count)};
  };
  const auto refuse_nearest = [&names, needed, match](const table::Row& row, const std::string& limit) {
    const Names given = names_in(names, row.fields);
    const std::string* missing = first_missing(names, needed, given);
    const std::string& name = missing != nullptr ? *missing : names.list().front();
    if (match(row.fields).names > 0) refuse_header(row, name, given.suggestion(name));
    // A row that names no attribute may be a message that was to be encrypted, so its cells are not listed.
    refuse_header(row, name, given.suggestion(name, limit + "; is the header line missing?"));
  };
  return {match, refuse_nearest};
}

void refuse_header(const table::Row& header, const std::string& name, const std::string& hint) {
  refuse_attribute(
      name, fmt::format("line {}: the header has no column for the attribute {}{}", header.line, shown(name),
                        is_utf8(header.text) ? hint : ", and is not UTF-8 text; save it as UTF-8"));
}

}  // namespace latcrypt::policy
