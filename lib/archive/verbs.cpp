// The public functions of latcrypt/archive.hpp.

#include "archive/container/reader.hpp"
#include "archive/rows/table.hpp"
#include "archive/tree/opened_tree.hpp"
#include "core/archive_verbs.hpp"
#include "core/scheme.hpp"
#include "core/settings.hpp"
#include "latcrypt/archive.hpp"

namespace latcrypt::archive {
namespace {

using api::OpenFields;
using api::SealFields;

void write_content(Reader& reader, Sink& out) {
  if (reader.kind() == api::Kind::sealed_tree) return api::tree::write_tar(reader, {}, out);
  write_table(reader, out);
}

}  // namespace

SealSettings::SealSettings() : Handle(std::make_shared<SealFields>()) {}

SealSettings& SealSettings::armor(bool on) { return set_field(*this, &SealFields::armor, on); }
SealSettings& SealSettings::compress(bool on) { return set_field(*this, &SealFields::compress, on); }
SealSettings& SealSettings::quoted_lines(bool on) { return set_field(*this, &SealFields::quoted_lines, on); }

SealSettings& SealSettings::max_envelope_bytes(std::uint64_t bytes) {
  return set_field(*this, &SealFields::max_envelope_bytes, bytes);
}

SealSettings& SealSettings::sign(const SecretKey& signer) {
  return set_field(*this, &SealFields::signer, api::signing_key(signer));
}

SealSettings& SealSettings::attributes(std::vector<std::string> attributes) {
  return set_field(*this, &SealFields::attributes, std::move(attributes));
}

SealSettings& SealSettings::restrict_columns(const std::string& attribute,
                                             const std::vector<std::string>& columns) {
  if (columns.empty()) throw Error(Cause::request, "a restriction needs at least one column");
  auto restrictions = state().restrictions;
  for (const std::string& column : columns) restrictions.emplace_back(attribute, column);
  return set_field(*this, &SealFields::restrictions, std::move(restrictions));
}

OpenSettings::OpenSettings() : Handle(std::make_shared<OpenFields>()) {}

OpenSettings& OpenSettings::where(std::string policy) {
  return set_field(*this, &OpenFields::where, std::move(policy));
}

OpenSettings& OpenSettings::allow_partial(bool on) {
  return set_field(*this, &OpenFields::allow_partial, on);
}

OpenSettings& OpenSettings::from(std::vector<PublicKey> signers) {
  return set_field(*this, &OpenFields::from, api::TrustedSigners(std::move(signers)));
}

OpenSettings& OpenSettings::on_signer(std::function<void(const std::string&)> handler) {
  return set_field(*this, &OpenFields::on_signer, std::move(handler));
}

std::uint64_t seal_table(Context& context, const PublicKey& key, const SealSettings& settings, Source& table,
                         Sink& out) {
  Writer writer(context.engine(), key, api::Kind::sealed_table, settings.state(), out);
  return seal_rows(context.engine(), key.schema(), settings.state(), table, writer);
}

void open(Context& context, std::span<const SecretKey> keys, const OpenSettings& settings, Source& in,
          Sink& out) {
  for (const SecretKey& key : keys) key.state().expect_decrypting();
  read_archive(context.engine(), keys, settings.state(), in,
               [&](Reader& reader) { write_content(reader, out); });
}

OpenSettings open_settings(const DecryptSettings& settings) {
  OpenSettings open;
  return set_field(open.on_signer(settings.state().on_signer), &OpenFields::from, settings.state().from);
}

void decrypt(api::Engine& engine, std::span<const SecretKey> keys, const OpenSettings& settings,
             const api::Label& label, file::Reader& file, Sink& out) {
  Reader reader(engine, keys, settings.state(), label, file);
  write_content(reader, out);
}

}  // namespace latcrypt::archive
