#include "latcrypt/inspect.hpp"

#include "api/scheme_table.hpp"
#include "archive/container/describe.hpp"
#include "core/policy.hpp"
#include "core/reading.hpp"
#include "file/header.hpp"
#include "file/secret_section.hpp"
#include "latcrypt/printable.hpp"

namespace latcrypt {
namespace {

using api::Label;
using api::Role;
using file::Value;

std::string one_line(const Value& value) {
  if (value.type() == Value::Type::text) return printable(value.text());
  if (value.type() == Value::Type::flag) return value.flag() ? "yes" : "no";
  if (value.type() != Value::Type::list) return value.canonical();
  std::string line;
  for (const Value& item : value.items()) line += (line.empty() ? "" : ", ") + one_line(item);
  return line.empty() ? "none" : line;
}

std::string lines_of(const Value& object, const std::string& indent) {
  std::string text;
  for (const Value& field : object.fields()) {
    text += indent + printable(field.name()) + ":";
    text += field.type() == Value::Type::object ? "\n" + lines_of(field, indent + "  ")
                                                : " " + one_line(field) + "\n";
  }
  return text;
}

Report report_of(const Value& facts) { return {facts.pretty() + "\n", lines_of(facts, "")}; }

void describe_stored(const api::FileState& state, file::Reader& reader, Value& facts) {
  reader.finish();
  reader.input().expect_end();
  state.describe(facts);
}

void describe_secret(const api::SecretKeyState& key, file::Reader& reader, Value& facts) {
  file::read_stored_secret(reader, key.secret_size());
  facts.set("protected", file::is_protected(reader.header()));
  if (const auto issue = api::Issue::read(reader.header())) issue->describe(facts);
  describe_stored(key, reader, facts);
}

}  // namespace

Report inspect(Source& in, const InspectOptions& options) {
  return api::read_file(in, [&](const Label& label, file::Reader& reader) {
    const api::Scheme& scheme = api::scheme_of(label);
    const api::PublicKeyState* key = options.public_key ? &options.public_key->state() : nullptr;
    if (key != nullptr) label.expect_from(key->label);

    Value facts = label.header()
                      .set("params", scheme.describe_params(label.params))
                      .set("format", file::format_of(reader.header()));
    if (file::is_signed(reader.header())) facts.set("signed", true);
    switch (role_of(label.kind)) {
      case Role::public_key:
        describe_stored(*scheme.read_public_key(label, reader), reader, facts);
        break;
      case Role::secret:
        describe_secret(*scheme.read_secret_key(label, reader), reader, facts);
        break;
      case Role::plan:
        describe_stored(*scheme.read_plan(label, reader), reader, facts);
        break;
      case Role::archive:
        archive::describe(label, reader, scheme, key, facts);
        break;
      case Role::ciphertext:
      case Role::signature:
        if (reader.header().has("compression"))
          facts.set("compression", reader.header()["compression"].text());
        scheme.describe(label, reader, key, facts);
        reader.finish();
        break;
    }
    return report_of(facts);
  });
}

bool is_secret_key(Source& in) {
  try {
    return api::read_file(
        in, [](const Label& label, file::Reader&) { return role_of(label.kind) == Role::secret; });
  } catch (const Error& error) {
    if (error.cause() == Cause::system) throw;
    return false;
  }
}

Report explain(const PublicKey& key, const Policy& policy) {
  const std::vector<std::string>& notes = api::compiled_over(key.schema(), policy).notes;
  Value facts = Value::object({{"policy", policy.text()},
                               {"always_holds", policy.always_holds()},
                               {"nodes", policy.nodes()},
                               {"longest_path", policy.longest_path()}});
  key.state().explain(policy, facts);
  if (!notes.empty()) facts.set("notes", Value::list({notes.begin(), notes.end()}));
  return report_of(facts);
}

}  // namespace latcrypt
