#include "latcrypt/inference.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include <fmt/core.h>
#include "core/policy.hpp"
#include "core/reading.hpp"
#include "core/settings.hpp"
#include "keypolicy/parts.hpp"
#include "latcrypt/printable.hpp"
#include "policy/inference.hpp"

namespace latcrypt {
namespace {

class CountingSource final : public Source {
 public:
  explicit CountingSource(Source& source) : source_(&source) {}

  std::size_t read(ByteSpan buffer) override {
    const std::size_t count = source_->read(buffer);
    bytes_ += count;
    return count;
  }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

 private:
  Source* source_;
  std::uint64_t bytes_ = 0;
};

std::string rounded_size(std::uint64_t bytes) {
  const auto size = static_cast<double>(bytes);
  if (size >= 1e9) return fmt::format("{:.1f} GB", size / 1e9);
  return size >= 1e6 ? fmt::format("{:.1f} MB", size / 1e6) : fmt::format("{:.0f} kB", size / 1e3);
}

/// Writes the two forms of the report side by side.
class CostReport {
 public:
  CostReport(const policy::Inference& found, std::uint64_t table_bytes)
      : found_(&found), table_bytes_(table_bytes), bound_(found.counted_all ? "" : "at least ") {}

  void add_columns() {
    file::Value columns = file::Value::list();
    text_ += fmt::format("rows: {}\ncolumns:\n", found_->rows);
    for (std::size_t i = 0; i < found_->distinct.size(); ++i) {
      const policy::Attribute& attribute = found_->schema.attributes()[i];
      columns.push(file::Value::object({{"name", attribute.name},
                                        {"type", name_of(attribute.type)},
                                        {"bits", attribute.bits()},
                                        {"distinct", found_->distinct[i]}}));
      text_ += fmt::format("  {}: {}, {}{} distinct, {} bit{}\n", printable(attribute.name),
                           name_of(attribute.type), bound_, found_->distinct[i], attribute.bits(),
                           attribute.bits() == 1 ? "" : "s");
    }
    facts_.set("rows", found_->rows).set("columns", columns).set("envelopes", found_->records.size());
    facts_.set("counted_all", found_->counted_all);
    text_ += fmt::format("envelopes: {}{}, one for each distinct record\n", bound_, found_->records.size());
  }

  void add_schemes(api::Engine& engine, const Schema& schema) {
    file::Value schemes;
    text_ += "sealed size:\n";
    for (const keypolicy::Construction* construction : keypolicy::constructions()) {
      text_ += fmt::format("  {}: ", construction->name());
      try {
        schemes.set(construction->name(), sizes_under(construction->setup(engine, schema).public_key));
      } catch (const Error& error) {
        if (error.cause() != Cause::request) throw;
        schemes.set(construction->name(), file::Value::object({{"refused", error.what()}}));
        text_ += "none, since " + printable(error.what()) + "\n";
      }
    }
    facts_.set("schemes", schemes);
  }

  [[nodiscard]] Report report() const { return {facts_.pretty() + "\n", text_}; }

 private:
  file::Value sizes_under(const PublicKey& key) {
    const keypolicy::PublicPart& part = keypolicy::public_part(key);
    std::uint64_t envelopes = 0;
    for (const policy::Record& record : found_->records) envelopes += part.ciphertext_bytes(record);
    const std::uint64_t each = envelopes / std::max<std::size_t>(found_->records.size(), 1);
    text_ += fmt::format("{}{}, at {} an envelope\n", bound_, rounded_size(table_bytes_ + envelopes),
                         rounded_size(each));
    return file::Value::object({{"envelope_bytes", each}, {"sealed_bytes", table_bytes_ + envelopes}});
  }

  const policy::Inference* found_;
  std::uint64_t table_bytes_;
  std::string_view bound_;
  file::Value facts_;
  std::string text_;
};

}  // namespace

InferenceSettings::InferenceSettings() : Handle(std::make_shared<api::InferenceFields>()) {}

InferenceSettings& InferenceSettings::columns(std::vector<std::string> names) {
  return api::set_field(*this, &api::InferenceFields::columns, std::move(names));
}

InferenceSettings& InferenceSettings::text_columns(std::vector<std::string> names) {
  return api::set_field(*this, &api::InferenceFields::text_columns, std::move(names));
}

InferenceSettings& InferenceSettings::date_order(std::string_view order) {
  return api::set_field(*this, &api::InferenceFields::order, policy::read_date_order(order));
}

InferredSchema infer_schema(Context& context, const InferenceSettings& settings, Source& table) {
  CountingSource counted(table);
  const policy::Inference found = api::about(table.name(), [&] {
    return policy::infer(counted, settings.state(), [&](const std::string& warning) {
      context.engine().log(LogLevel::warning, api::named(table.name(), warning));
    });
  });
  const Schema schema = Schema::parse(found.schema.canonical());
  CostReport costs(found, counted.bytes());
  costs.add_columns();
  costs.add_schemes(context.engine(), schema);
  return {schema, costs.report()};
}

}  // namespace latcrypt
