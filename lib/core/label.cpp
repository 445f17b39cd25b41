#include "core/label.hpp"

#include <algorithm>
#include <array>

#include "file/header.hpp"

namespace latcrypt::api {
namespace {

struct KindInfo {
  Kind kind;
  std::string_view name;
  std::string_view noun;
  Role role;
};

constexpr std::array<KindInfo, 11> kKinds = {{
    {Kind::public_key, "public-key", "a public key", Role::public_key},
    {Kind::secret_key, "secret-key", "a secret key", Role::secret},
    {Kind::master_key, "master-key", "a master key", Role::secret},
    {Kind::user_key, "user-key", "a user's key", Role::secret},
    {Kind::reencryption_key, "re-encryption-key", "a re-encryption key", Role::secret},
    {Kind::plan, "plan", "a plan", Role::plan},
    {Kind::ciphertext, "ciphertext", "a ciphertext", Role::ciphertext},
    {Kind::evaluated_ciphertext, "evaluated-ciphertext", "an evaluated ciphertext", Role::ciphertext},
    {Kind::signature, "signature", "a signature", Role::signature},
    {Kind::sealed_table, "sealed-table", "a sealed table", Role::archive},
    {Kind::sealed_tree, "sealed-tree", "a sealed folder", Role::archive},
}};

const KindInfo& info_of(Kind kind) { return *std::ranges::find(kKinds, kind, &KindInfo::kind); }

std::string with_scheme(Kind kind, std::string_view scheme) {
  return std::string(noun_of(kind)) + " (" + std::string(scheme) + ")";
}

std::string short_id(const std::optional<Digest>& id) { return id ? to_hex(ByteView(*id).first(8)) : "none"; }

}  // namespace

std::string_view name_of(Kind kind) { return info_of(kind).name; }
std::string_view noun_of(Kind kind) { return info_of(kind).noun; }
Role role_of(Kind kind) { return info_of(kind).role; }

Label Label::read(const file::Value& header) {
  const std::string& name = header["kind"].text();
  const auto* info = std::ranges::find(kKinds, name, &KindInfo::name);
  if (info == kKinds.end()) file::needs_newer_release("files of the kind \"" + name + "\"");
  Label label{info->kind, header["scheme"].text(), header["params"], header["fingerprint"].digest(), {}};
  const bool may_be_signed =
      info->role == Role::archive || (info->role == Role::ciphertext && label.scheme != "ipfe");
  if (file::is_signed(header) && !may_be_signed)
    file::needs_newer_release("format 2 for " + with_scheme(label.kind, label.scheme));
  if (header.has("authority")) label.authority = header["authority"].digest();
  return label;
}

file::Value Label::header() const {
  file::Value header = file::Value::object(
      {{"kind", name_of(kind)}, {"scheme", scheme}, {"params", params}, {"fingerprint", fingerprint}});
  if (authority) header.set("authority", *authority);
  return header;
}

Label Label::as(Kind other) const {
  Label label = *this;
  label.kind = other;
  return label;
}

// The first kind of each role in the table stands for all of them.
void Label::expect(Role role) const {
  if (role_of(kind) != role) throw unwanted(std::ranges::find(kKinds, role, &KindInfo::role)->noun);
}

void Label::expect(std::string_view wanted_scheme, Kind wanted_kind) const {
  if (scheme != wanted_scheme || kind != wanted_kind) throw unwanted(with_scheme(wanted_kind, wanted_scheme));
}

Error Label::unwanted(std::string_view wanted) const {
  return {Cause::request,
          "this is " + with_scheme(kind, scheme) + ", but " + std::string(wanted) + " is wanted"};
}

void Label::expect_from(const Label& key) const {
  if (scheme != key.scheme) throw unwanted("a file for " + key.scheme);
  if (authority != key.authority) {
    throw Error(Cause::authority, "belongs to the authority " + short_id(authority) + ", but was given " +
                                      std::string(noun_of(key.kind)) + " of the authority " +
                                      short_id(key.authority));
  }
  if (authority && params.canonical() != key.params.canonical()) params.refuse();
}

}  // namespace latcrypt::api
