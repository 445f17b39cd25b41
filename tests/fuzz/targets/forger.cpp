#include "fuzz/targets/forger.hpp"

#include "api/ipfe/blocks.hpp"
#include "compact_files/params.hpp"
#include "compact_math/authority.hpp"
#include "core/lattice.hpp"
#include "fuzz/targets/target.hpp"
#include "policy/schema.hpp"

namespace latcrypt::fuzz {
namespace {

using file::Value;
using test::Parts;

constexpr std::string_view kBetweenPieces = "\n~~\n";
constexpr std::size_t kLongestInFull = 512;
constexpr std::size_t kLongestSection = std::size_t{1} << 20U;
constexpr std::array<std::string_view, 7> kHashes = {"sections", "fingerprint", "authority", "mac",
                                                     "digest",   "policy_id",   "recipient"};

std::string_view take_piece(std::string_view& recipe) {
  const std::string_view piece = recipe.substr(0, recipe.find(kBetweenPieces));
  recipe.remove_prefix(std::min(recipe.size(), piece.size() + kBetweenPieces.size()));
  return piece;
}

std::size_t take_word(std::string_view& piece) {
  std::size_t word = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) word |= std::size_t{take_byte(piece)} << shift;
  return word;
}

std::string piece_of(const std::string& content) {
  if (content.size() <= kLongestInFull) return std::string(kBetweenPieces) + content;
  const std::array words{static_cast<std::uint32_t>(content.size()), std::uint32_t{0}};
  return std::string(kBetweenPieces).append(reinterpret_cast<const char*>(words.data()), sizeof words) +
         content.substr(0, 8);
}

void apply_piece(std::string& content, std::string_view piece) {
  if (content.size() <= kLongestInFull) {
    content = piece;
    return;
  }
  content.resize(take_word(piece) % kLongestSection);
  const std::size_t offset = take_word(piece) % (content.size() + 1);
  piece.copy(content.data() + offset, content.size() - offset);
}

// A key's ids are hashes of its own parts.
void renew_ids(Parts& key) {
  const std::string scheme = key.header["scheme"].text();
  const Value params = key.header["params"];
  const std::string& stored = key.sections.at("public");
  if (scheme.starts_with("pre")) {
    key.header.set(
        key.header.has("recipient") ? "recipient" : "fingerprint",
        Transcript("latcrypt pre fingerprint").add(scheme).add(params.canonical()).add(stored).digest());
    return;
  }
  const std::string schema = key.sections.contains("schema") ? key.sections.at("schema") : "";
  if (scheme == compact::files::kScheme) {
    const Digest authority = compact::authority_of(compact::files::read_params(params), bytes_of(stored));
    key.header.set("authority", authority);
    key.header.set("fingerprint", Transcript("latcrypt fingerprint")
                                      .add(authority)
                                      .add(schema)
                                      .add(key.sections.at("revoked"))
                                      .digest());
    return;
  }
  Bytes layout;
  if (!schema.empty()) layout = policy::Schema::from_canonical(schema).layout();
  const Digest authority = api::authority_id(scheme, params, bytes_of(stored), layout);
  Transcript fingerprint("latcrypt fingerprint");
  fingerprint.add(authority);
  if (scheme != "ipfe") fingerprint.add(schema);
  key.header.set("fingerprint", fingerprint.digest());
  if (scheme != "gpv") key.header.set("authority", authority);
}

// An IPFE payload is taken as one block: its count of rows, its content, then its checksum and the last
// block.
std::string with_block_checksums(const Parts& parts) {
  constexpr std::size_t kEndBytes = 2 * sizeof(Digest) + sizeof(std::uint32_t);
  std::string_view content = parts.payload;
  const std::size_t rows = take_word(content);
  content.remove_suffix(std::min(content.size(), kEndBytes));
  return test::written_by([&](Sink& out) {
    api::ipfe::BlockWriter blocks(parts.header, out, /*armor=*/false);
    blocks.write(rows, bytes_of(content));
    blocks.finish();
  });
}

}  // namespace

std::string recipe_of(const Parts& original) {
  Value fields = original.header;
  for (const std::string_view name : kHashes) fields.erase(name);
  std::string recipe = fields.canonical();
  for (const auto& [name, content] : original.sections) recipe += piece_of(content);
  return recipe + piece_of(original.payload);
}

std::string forge(const Parts& original, std::string_view recipe) {
  const Value fields = Value::parse(take_piece(recipe));
  Parts parts = original;
  parts.header = fields;
  for (const std::string_view name : kHashes) {
    if (original.header.has(name)) parts.header.set(name, original.header[name]);
  }
  for (auto& [name, content] : parts.sections) apply_piece(content, take_piece(recipe));
  apply_piece(parts.payload, take_piece(recipe));

  if (parts.sections.empty()) return with_block_checksums(parts);
  if (parts.sections.contains("key")) {
    std::string& stored = parts.sections.at("public");
    stored.resize(Seed::kSize);
    stored += text_of(sha256(bytes_of(parts.sections.at("key"))));
  }
  if (parts.sections.contains("public")) renew_ids(parts);
  return parts.joined();
}

}  // namespace latcrypt::fuzz
