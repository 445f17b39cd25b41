#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace latcrypt::policy {

inline constexpr std::size_t kMaxNameBytes = 256;
/// NFC leaves a text at least a quarter of its bytes. Longer ones match no name, and are not normalised,
/// which takes quadratic time on a run of accents.
inline constexpr std::size_t kMaxSpellingBytes = 4 * kMaxNameBytes;

/// Returns the NFC form of a name that a schema may declare. Throws Cause::request for any other.
std::string declared_name(std::string_view text);

/// The names of this list match in NFC and without regard to ASCII case.
class Names {
 public:
  /// Returns false, with nothing added, if it matches one that is there.
  bool add(std::string name);

  [[nodiscard]] std::optional<std::size_t> find(std::string_view text) const;
  /// Returns the end of a message about a `text` that is not there: the nearest name, or else the first few.
  [[nodiscard]] std::string suggestion(std::string_view text) const;
  /// This one puts `otherwise` in place of the first few.
  [[nodiscard]] std::string suggestion(std::string_view text, const std::string& otherwise) const;
  [[nodiscard]] const std::vector<std::string>& list() const { return names_; }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::size_t> index_;
};

}  // namespace latcrypt::policy
