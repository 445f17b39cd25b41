#include "api/kpabe/keys.hpp"

#include "api/kpabe/diagram.hpp"
#include "core/lattice.hpp"
#include "core/policy.hpp"

namespace latcrypt::api::kpabe {
namespace {

using file::Value;

// Written out in full, a policy can be longer than it was typed.
constexpr std::size_t kMaxTextBytes = std::size_t{16} << 20U;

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

Public::Public(const math::Params& params, const Schema& schema, Bytes lattice_key)
    : TrapdoorKey(kScheme, params_value(params), std::move(lattice_key), schema), params_(params) {}

std::shared_ptr<Public> Public::read(const Label& label, file::Reader& reader) {
  const math::Params params = read_params(label.params);
  const Schema schema = read_schema(reader);
  auto key = read_as<Public>(label, reader, params.gadget(), params, schema);
  if (schema.state().schema.wires() != params.wires()) label.params.refuse();
  return key;
}

void Public::explain(const Policy& policy, Value& report) const {
  report.set("gadget_products", policy.nodes() * (policy::kRadix - 1))
      .set("plan_bytes", policy.nodes() * params_.row_bytes())
      .set("ciphertext_bytes", params_.head_bytes() + params_.wires() * params_.wire_bytes())
      .set("evaluated_bytes", params_.head_bytes() + params_.row_bytes());
}

std::shared_ptr<ExpandedKey> Public::on(const std::shared_ptr<Backend>& backend) const {
  return expanded_.on(backend, [&] { return ExpandedKey{{*backend, params_, lattice_key()}}; });
}

User::User(const std::shared_ptr<const Public>& key, std::string text, policy::Diagram diagram, Bytes b_f)
    : SecretOf(key, Kind::user_key, key->params().alpha_bytes()),
      text_(std::move(text)),
      diagram_(std::move(diagram)),
      b_f_(std::move(b_f)) {
  if (text_.size() > kMaxTextBytes)
    throw Error(Cause::request, "the policy is over 16 MiB long when written out");
}

std::shared_ptr<User> User::read(const std::shared_ptr<const Public>& key, file::Reader& reader) {
  std::string text(text_of(reader.read_compressed("policy", kMaxTextBytes)));
  policy::Diagram diagram = read_diagram(reader, key->params().wires());
  Bytes b_f = reader.read("row", key->params().row_bytes());
  return std::make_shared<User>(key, std::move(text), std::move(diagram), std::move(b_f));
}

void User::write(file::Writer& writer) const {
  SecretOf::write(writer);
  writer.add_compressed("policy", bytes_of(text_));
  write_diagram(writer, diagram_);
  writer.add("row", b_f_);
}

void User::describe(Value& report) const {
  const std::optional<policy::Diagram> meant = diagram_of(key()->schema(), text_);
  if (meant && meant->encode() != diagram_.encode())
    throw Error(Cause::damaged, "damaged or forged: the key's policy is not the one that its text states");
  describe_diagram(diagram_, report.set("policy", text_).set("policy_checked", meant.has_value()));
  SecretOf::describe(report);
}

}  // namespace latcrypt::api::kpabe
