#include "core/policy.hpp"

#include "core/reading.hpp"
#include "core/settings.hpp"
#include "latcrypt/reason.hpp"
#include "latcrypt/time.hpp"
#include "policy/date.hpp"
#include "policy/record.hpp"
#include "policy/record_table.hpp"
#include "policy/syntax.hpp"

namespace latcrypt {
namespace {

Schema handle_of(policy::Schema schema) {
  std::string canonical = schema.canonical();
  return Schema(
      std::make_shared<api::SchemaState>(api::SchemaState{std::move(schema), std::move(canonical)}));
}

std::uint64_t filter_table(const api::PolicyState& state, const TableSettings& settings, Source& table,
                           Sink& admitted, const api::Engine* engine) {
  return api::about(table.name(), [&] {
    policy::RecordTable records(
        state.schema.state().schema, table,
        [&](const std::string& warning) {
          if (engine != nullptr) engine->log(LogLevel::warning, api::named(table.name(), warning));
        },
        settings.state());
    file::Output out(admitted, /*armor=*/false);
    if (!records.is_json_lines()) out.write(bytes_of(records.header().text + "\n"));
    std::uint64_t count = 0;
    for (table::Row row; records.next(row);) {
      if (!state.policy.admits(records.record(row))) continue;
      out.write(bytes_of(row.text + "\n"));
      ++count;
    }
    out.finish();
    return count;
  });
}

file::Value describe_values(const std::vector<policy::NamedValue>& named) {
  file::Value record;
  for (const auto& [name, type, values] : named) {
    if (type == policy::Type::set || type == policy::Type::tags) {
      record.set(name, file::Value::list({values.begin(), values.end()}));
    } else if (type == policy::Type::boolean) {
      record.set(name, values.front() == "true");
    } else {
      record.set(name, values.front());
    }
  }
  return record;
}

}  // namespace

Schema Schema::parse(std::string_view json) { return handle_of(policy::Schema::parse(json)); }

Schema Schema::load(Source& json) {
  return api::about(json.name(), [&] { return parse(api::read_text(json, policy::kMaxSchemaBytes)); });
}

Schema Schema::of_bools(const std::vector<std::string>& names) {
  return handle_of(policy::Schema::of_bools(names));
}

std::string Schema::json() const { return state().canonical; }
std::string Schema::pretty_json() const { return state().schema.pretty(); }
std::size_t Schema::bits() const { return state().schema.bits(); }

std::vector<std::string> Schema::restricted() const {
  std::vector<std::string> names;
  for (const policy::Attribute& attribute : state().schema.attributes()) {
    if (attribute.restricted) names.push_back(attribute.name);
  }
  return names;
}

Policy Policy::parse(const Schema& schema, std::string_view text) {
  return Policy(std::make_shared<api::PolicyState>(
      api::PolicyState{schema, policy::Policy::compile(schema.state().schema, text)}));
}

Policy Policy::load(const Schema& schema, Source& text) {
  return api::about(text.name(),
                    [&] { return parse(schema, api::read_text(text, policy::kMaxPolicyBytes)); });
}

Policy Policy::granting(const std::vector<std::string>& names) const {
  auto granted = std::make_shared<api::PolicyState>(state());
  const policy::Schema& schema = granted->schema.state().schema;
  for (const std::string& name : names) granted->grants.push_back(policy::restricted_named(schema, name));
  return Policy(std::move(granted));
}

std::string Policy::text() const { return state().policy.understood; }
std::vector<std::string> Policy::notes() const { return state().policy.notes; }
std::vector<std::string> Policy::warnings() const { return state().policy.warnings; }
bool Policy::always_holds() const { return state().policy.always_holds(); }

std::size_t Policy::nodes() const {
  std::size_t count = 0;
  for (const auto& [tests, diagram] : state().policy.branches) count += tests.size() + diagram.nodes.size();
  return count;
}

std::size_t Policy::longest_path() const {
  std::size_t longest = 0;
  for (const auto& [tests, diagram] : state().policy.branches)
    longest = std::max(longest, tests.size() + diagram.depth());
  return longest;
}

bool Policy::holds(const std::vector<std::string>& attributes) const {
  const policy::Schema& schema = state().schema.state().schema;
  return state().policy.admits(policy::read_record(schema, attributes));
}

std::uint64_t Policy::filter(Source& table, Sink& admitted) const {
  return filter_table(state(), {}, table, admitted, nullptr);
}

std::uint64_t Policy::filter(Context& context, Source& table, Sink& admitted) const {
  return filter(context, {}, table, admitted);
}

std::uint64_t Policy::filter(Context& context, const TableSettings& settings, Source& table,
                             Sink& admitted) const {
  return filter_table(state(), settings, table, admitted, &context.engine());
}

TableSettings::TableSettings() : Handle(std::make_shared<api::TableFields>()) {}

TableSettings& TableSettings::quoted_lines(bool on) {
  return api::set_field(*this, &api::TableFields::quoted_lines, on);
}

std::chrono::system_clock::time_point parse_time(std::string_view text) { return policy::read_moment(text); }

namespace api {

using file::Value;

void write_schema(file::Writer& writer, const Schema& schema) {
  writer.add_compressed("schema", bytes_of(schema.state().canonical));
}

Schema read_schema(file::Reader& reader) {
  return handle_of(
      policy::Schema::from_canonical(text_of(reader.read_compressed("schema", policy::kMaxSchemaBytes))));
}

const policy::Policy& compiled_over(const Schema& schema, const Policy& policy) {
  if (policy.state().schema.state().canonical != schema.state().canonical) {
    throw Error(Cause::request, "the policy was parsed over another schema than the key's");
  }
  return policy.state().policy;
}

Schema appended(const Schema& old, const Schema& next) {
  return handle_of(old.state().schema.appended(next.state().schema));
}

void refuse_new_restriction(const Schema& old, const Schema& next) {
  if (const auto name = old.state().schema.newly_restricted(next.state().schema)) {
    throw DetailedError(
        Cause::request,
        "an extension cannot make " + *name + " restricted, as any key that is out would ignore that",
        Reason::late_restriction)
        .about(*name);
  }
}

Policy restricted(const Policy& policy) {
  const auto& [schema, compiled, grants] = policy.state();
  return Policy(std::make_shared<PolicyState>(
      PolicyState{schema, compiled.restricted(schema.state().schema, grants), schema.restricted()}));
}

policy::Record read_record(const Engine& engine, const policy::Schema& schema,
                           const std::vector<std::string>& attributes) {
  return policy::read_record(schema, attributes,
                             [&](const std::string& warning) { engine.log(LogLevel::warning, warning); });
}

policy::WireValues encode_record(const Engine& engine, const policy::Schema& schema,
                                 const std::vector<std::string>& attributes) {
  schema.require_no_texts();
  return read_record(engine, schema, attributes).wires;
}

Value describe_schema(const Schema& schema) {
  Value attributes;
  for (const policy::Attribute& attribute : schema.state().schema.attributes()) {
    std::string text(name_of(attribute.type));
    if (attribute.scale) {
      const policy::Scale::Range& range = attribute.scale->range();
      text += " from " + range.min + " to " + range.max + ", step " + range.step;
    }
    const std::vector<std::string>& values = attribute.values.list();
    for (const std::string& value : values) text += (&value == values.data() ? " of " : ", ") + value;
    if (attribute.ordered) text += "; ordered";
    if (attribute.optional) text += "; optional";
    if (attribute.restricted) text += "; restricted";
    attributes.set(attribute.name, text);
  }
  return attributes;
}

Value describe_record(const Schema& schema, ByteView wires) {
  return describe_values(policy::name_attributes(schema.state().schema, wires));
}

Value describe_record(const Schema& schema, const policy::Record& record) {
  return describe_values(policy::name_attributes(schema.state().schema, record));
}

}  // namespace api
}  // namespace latcrypt
