#include "core/audience.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "base/text.hpp"
#include "core/policy.hpp"
#include "file/fields.hpp"

namespace latcrypt::api {
namespace {

using file::FieldReader;
using file::FieldWriter;
using policy::Attribute;
using policy::AttributeValue;
using Spellings = std::vector<std::string>;

enum class Naming : std::uint8_t { nobody, attributes, clauses, identities, owner };

Naming naming_of(const Audience& audience) {
  if (std::holds_alternative<ForAttributes>(audience)) return Naming::attributes;
  if (std::holds_alternative<ForClauses>(audience)) return Naming::clauses;
  if (std::holds_alternative<ForIdentities>(audience)) return Naming::identities;
  return std::holds_alternative<ForOwner>(audience) ? Naming::owner : Naming::nobody;
}

// Attributes go by name, because a rotation may give them other codes.
void name_attributes(const ForAttributes& readers, FieldWriter& out) {
  const policy::Schema& schema = readers.schema.state().schema;
  const std::vector<Attribute>& attributes = schema.attributes();
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    const std::optional<AttributeValue> value = policy::load_value(schema, i, readers.record);
    if (!value) continue;
    const Spellings spellings = attributes[i].texts_of(*value);
    out.string(bytes_of(attributes[i].name)).number(static_cast<std::uint32_t>(spellings.size()));
    for (const std::string& spelling : spellings) out.string(bytes_of(spelling));
  }
}

// Looking a name up normalises it, which takes quadratic time on a long run of accents.
std::string take_spelling(FieldReader& in) {
  const std::string_view text = text_of(in.string());
  if (text.size() > policy::kMaxTextBytes || !is_printable(text)) file::malformed();
  return std::string(text);
}

// A key from before an extension cannot name the values that came with it, and its policy treats them alike.
bool has_listed_value(const Attribute& attribute, const Spellings& named, policy::Codes held,
                      bool same_origin) {
  policy::Codes known;
  for (const std::string& spelling : named) {
    if (const auto code = attribute.values.find(spelling)) known.push_back(*code);
  }
  std::ranges::sort(known);
  const std::size_t unknown =
      std::erase_if(held, [&](std::uint64_t code) { return code >= attribute.values.list().size(); });
  return held == known && unknown == named.size() - known.size() && (same_origin || unknown == 0);
}

bool has_value(const Attribute& attribute, const Spellings& named, const AttributeValue& held,
               bool same_origin) {
  if (attribute.is_text()) return policy::read_members(attribute, named).texts == held.texts;
  if (attribute.has_members()) return has_listed_value(attribute, named, held.codes, same_origin);
  if (attribute.is_missing(held.codes.front())) return attribute.optional && named.empty();
  if (attribute.type == policy::Type::enumeration)
    return has_listed_value(attribute, named, held.codes, same_origin);
  return named.size() == 1 && attribute.read(named.front()).code == held.codes.front();
}

// An attribute that came after the signing may have only its default, since any other value would add
// readers.
bool is_left_out(const Attribute& attribute, const std::optional<AttributeValue>& held) {
  return !held || (attribute.is_text() && held->texts.empty()) || *held == policy::omitted_value(attribute);
}

bool has_attributes(const ForAttributes& readers, FieldReader& in, bool same_origin) {
  const policy::Schema& schema = readers.schema.state().schema;
  std::map<std::size_t, Spellings> named;
  while (!in.at_end()) {
    const auto index = schema.names().find(take_spelling(in));
    Spellings spellings;
    for (auto count = in.number<std::uint32_t>(); count > 0; --count) spellings.push_back(take_spelling(in));
    // Under the signer's own authority, only a key from before an extension lacks one of its attributes.
    if (!index && !same_origin) return false;
    if (index && !named.emplace(*index, std::move(spellings)).second) file::malformed();
  }
  for (std::size_t i = 0; i < schema.attributes().size(); ++i) {
    const Attribute& attribute = schema.attributes()[i];
    const std::optional<AttributeValue> held = policy::load_value(schema, i, readers.record);
    const auto found = named.find(i);
    const bool agrees = found == named.end()
                            ? is_left_out(attribute, held)
                            : held && has_value(attribute, found->second, *held, same_origin);
    if (!agrees) return false;
  }
  return true;
}

bool extends(const policy::Schema& next, const policy::Schema& old) {
  try {
    old.check_extension(next);
    return true;
  } catch (const Error&) {
    return false;
  }
}

// Under another authority, the same bits mean the same policy only if the schemas agree.
bool has_clauses(const ForClauses& readers, FieldReader& in, bool same_origin) {
  if (!std::ranges::equal(in.string(), readers.clauses)) return false;
  if (same_origin) return true;
  const policy::Schema named = policy::Schema::from_canonical(text_of(in.rest()));
  const policy::Schema& own = readers.schema.state().schema;
  return extends(own, named) || extends(named, own);
}

Digest identities_hash(ForIdentities readers) {
  std::ranges::sort(readers.identities);
  Transcript hash("latcrypt signed identities");
  for (const std::string& identity : readers.identities) hash.add(identity);
  return hash.digest();
}

}  // namespace

Bytes name_readers(const Audience& audience) {
  Bytes named;
  FieldWriter out(named);
  out.number(static_cast<std::uint8_t>(naming_of(audience)));
  if (const auto* readers = std::get_if<ForAttributes>(&audience)) name_attributes(*readers, out);
  if (const auto* readers = std::get_if<ForClauses>(&audience))
    out.string(readers->clauses).raw(bytes_of(readers->schema.state().canonical));
  if (const auto* readers = std::get_if<ForIdentities>(&audience)) out.raw(identities_hash(*readers));
  return named;
}

bool has_readers(const Audience& audience, ByteView named, bool same_origin) {
  FieldReader in(named);
  if (static_cast<Naming>(in.number<std::uint8_t>()) != naming_of(audience)) return false;
  if (const auto* readers = std::get_if<ForAttributes>(&audience)) {
    try {
      return has_attributes(*readers, in, same_origin);
    } catch (const Error& error) {
      if (error.cause() != Cause::request) throw;
      return false;  // The schema has no such value, or no default.
    }
  }
  if (const auto* readers = std::get_if<ForClauses>(&audience)) return has_clauses(*readers, in, same_origin);
  if (const auto* readers = std::get_if<ForIdentities>(&audience))
    return std::ranges::equal(in.rest(), identities_hash(*readers));
  const auto* owner = std::get_if<ForOwner>(&audience);
  return owner != nullptr && in.at_end() && (same_origin || owner->reencrypted);
}

}  // namespace latcrypt::api
