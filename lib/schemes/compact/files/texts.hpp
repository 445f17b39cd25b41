#pragma once

#include <string_view>

#include "compact_math/wire_list.hpp"
#include "keypolicy/construction.hpp"

// A file's list holds the hashes of its texts and tags. The texts themselves lie in an encrypted section.
namespace latcrypt::compact::files {

/// Says whether the wire is that of a text or a tag.
bool holds_text(const Wire& wire);

/// Turns the texts of one authority and schema into wires, and back.
class TextCoder {
 public:
  /// The schema must outlive it.
  TextCoder(const Digest& authority, const policy::Schema& schema) : authority_(authority), schema_(schema) {}

  /// Takes a text that policy::fold() has returned, as a policy's tests hold them.
  [[nodiscard]] Wire wire_of(std::size_t attribute, std::string_view folded) const;

  /// Throws Cause::request if the record has too many wires.
  [[nodiscard]] WireList list_of(const keypolicy::Record& record, const HolderWires& holders) const;
  /// Returns the plain section: each text after its length, in the order of the wires.
  [[nodiscard]] Bytes encode(const keypolicy::Record& record) const;
  /// Returns the record of a list and its plain section. Throws Cause::damaged unless the texts give exactly
  /// the list's hashes.
  [[nodiscard]] keypolicy::Record decode(const WireList& list, ByteView texts) const;

 private:
  [[nodiscard]] Digest hash_of(std::size_t attribute, std::string_view folded) const;

  Digest authority_;
  const policy::Schema& schema_;
};

/// The section of so many wires is never larger.
std::size_t most_text_bytes(const WireList& list);

/// Encrypts the section, or decrypts it. The header's MAC authenticates the result.
void apply_text_cipher(ByteSpan texts, const Seed& seed, const Digest& authority, const WireList& list);

/// Returns the values of the schema's wires that a list has.
policy::WireValues values_of(const WireList& list);

}  // namespace latcrypt::compact::files
