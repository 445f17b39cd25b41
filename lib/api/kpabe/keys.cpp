#include "api/kpabe/keys.hpp"

#include "api/kpabe/diagram.hpp"
#include "api/lattice.hpp"
#include "api/policy.hpp"

namespace latcrypt::api::kpabe {
namespace {

using file::Value;

// Written out in full, a policy can be longer than it was typed.
constexpr std::size_t kMaxTextBytes = std::size_t{16} << 20U;

[[noreturn]] void edited() {
  throw Error(Cause::damaged,
              "damaged: the key does not match its fingerprint; to change a schema, use setup --extend");
}

// Nothing for a text that does not compile, as a sound one may not once it is written out in full.
std::optional<policy::Diagram> diagram_of(const Schema& schema, const std::string& text) {
  try {
    return policy::Policy::compile(schema.state().schema, text).diagram;
  } catch (const Error& error) {
    if (error.cause() != Cause::request) throw;
    return std::nullopt;
  }
}

}  // namespace

void ExpandedKey::before_encrypting() {
  if (std::exchange(encrypted_before, true)) key.keep_rows(kCacheBytes);
}

Public::Public(math::Params params, Schema schema, Bytes lattice_key)
    : params_(std::move(params)),
      schema_(std::move(schema)),
      lattice_key_(std::move(lattice_key)),
      authority_(
          authority_id(kScheme, params_value(params_), lattice_key_, schema_.state().schema.layout())) {
  const Digest fingerprint =
      Transcript("latcrypt fingerprint").add(authority_).add(schema_.state().canonical).digest();
  label = {Kind::public_key, std::string(kScheme), params_value(params_), fingerprint, authority_};
}

std::shared_ptr<Public> Public::read(const Label& label, file::Reader& reader) {
  const math::Params params = read_params(label.params);
  const Schema schema = read_schema(reader);
  if (schema.state().schema.wires() != params.wires()) edited();
  auto key =
      std::make_shared<Public>(params, schema, reader.read("public", Seed::kSize + params.row_bytes()));
  if (label.authority != key->authority_ || label.fingerprint != key->label.fingerprint) edited();
  return key;
}

void Public::write(file::Writer& writer) const {
  write_schema(writer, schema_);
  writer.add("public", lattice_key_);
}

void Public::describe(Value& report) const {
  report.set("attribute_bits", schema_.bits()).set("schema", describe_schema(schema_));
}

void Public::explain(const Policy& policy, Value& report) const {
  report.set("gadget_products", policy.nodes() * (policy::kRadix - 1))
      .set("plan_bytes", policy.nodes() * params_.row_bytes())
      .set("ciphertext_bytes", params_.head_bytes() + params_.wires() * params_.wire_bytes())
      .set("evaluated_bytes", params_.head_bytes() + params_.row_bytes());
}

std::shared_ptr<ExpandedKey> Public::on(const std::shared_ptr<Backend>& backend) const {
  return expanded_.on(backend, [&] {
    return ExpandedKey{{*backend, params_, public_seed(), ByteView(lattice_key_).subspan(Seed::kSize)}};
  });
}

Master::Master(std::shared_ptr<const Public> key) : key_(std::move(key)) {
  label = key_->label.as(Kind::master_key);
}

User::User(std::shared_ptr<const Public> key, std::string text, policy::Diagram diagram, Bytes b_f)
    : key_(std::move(key)), text_(std::move(text)), diagram_(std::move(diagram)), b_f_(std::move(b_f)) {
  if (text_.size() > kMaxTextBytes)
    throw Error(Cause::request, "the policy is over 16 MiB long when written out");
  label = key_->label.as(Kind::user_key);
}

std::shared_ptr<User> User::read(std::shared_ptr<const Public> key, file::Reader& reader) {
  std::string text(text_of(reader.read_compressed("policy", kMaxTextBytes)));
  policy::Diagram diagram = read_diagram(reader, key->params().wires());
  Bytes b_f = reader.read("row", key->params().row_bytes());
  return std::make_shared<User>(std::move(key), std::move(text), std::move(diagram), std::move(b_f));
}

void User::write(file::Writer& writer) const {
  key_->write(writer);
  writer.add_compressed("policy", bytes_of(text_));
  write_diagram(writer, diagram_);
  writer.add("row", b_f_);
}

void User::describe(Value& report) const {
  const std::optional<policy::Diagram> meant = diagram_of(key_->schema(), text_);
  if (meant && meant->encode() != diagram_.encode())
    throw Error(Cause::damaged, "damaged or forged: the key's policy is not the one that its text states");
  describe_diagram(diagram_, report.set("policy", text_).set("policy_checked", meant.has_value()));
  key_->describe(report);
}

}  // namespace latcrypt::api::kpabe
