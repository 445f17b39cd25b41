#include <array>
#include <ctime>

#include <fmt/core.h>
#include "archive/tree/opened_tree.hpp"
#include "archive/tree/staged_folder.hpp"
#include "base/text.hpp"
#include "core/policy.hpp"
#include "core/settings.hpp"
#include "latcrypt/printable.hpp"
#include "latcrypt/tree.hpp"

namespace latcrypt::api::tree {

struct ListedEntry {
  Entry entry;
  policy::Record record;
  Schema schema;
};

namespace {

/// A time that no calendar reaches is given in seconds, as date(1) reads them.
std::string time_text(std::time_t seconds) {
  std::tm parts{};
  std::array<char, 64> text{};
  if (gmtime_r(&seconds, &parts) == nullptr) return fmt::format("@{}", seconds);
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

// JSON holds only Unicode, so a name that is not UTF-8 is also given exactly, in hexadecimal.
void set_name(file::Value& object, const std::string& field, const std::string& name) {
  object.set(field, is_utf8(name) ? name : printable(name));
  if (!is_utf8(name)) object.set(field + "_hex", to_hex(bytes_of(name)));
}

}  // namespace
}  // namespace latcrypt::api::tree

namespace latcrypt::tree {

using api::tree::FilterFields;
using api::tree::OpenedTree;

Filter::Filter() : Handle(std::make_shared<FilterFields>()) {}

Filter& Filter::only(std::vector<std::string> globs) {
  return api::set_field(*this, &FilterFields::only, std::move(globs));
}

Filter& Filter::max_bytes(std::uint64_t bytes) {
  return api::set_field(*this, &FilterFields::max_bytes, bytes);
}

const std::string& Entry::path() const { return state().entry.path; }
std::uint64_t Entry::size() const { return state().entry.size; }
const std::string& Entry::target() const { return state().entry.target; }
unsigned Entry::mode() const { return state().entry.mode; }
std::timespec Entry::modified() const { return {state().entry.seconds, state().entry.nanoseconds}; }

Entry::Type Entry::type() const {
  if (state().entry.type == api::tree::Type::file) return Type::file;
  return state().entry.type == api::tree::Type::link ? Type::link : Type::folder;
}

std::vector<std::string> Entry::attributes() const {
  std::vector<std::string> all;
  for (const auto& named : policy::name_attributes(state().schema.state().schema, state().record)) {
    for (const std::string& value : named.values) all.push_back(named.name + "=" + value);
  }
  return all;
}

std::string Entry::json() const {
  file::Value object;
  api::tree::set_name(object, "path", path());
  object.set("type", type() == Type::file ? "file" : type() == Type::link ? "link" : "folder");
  if (type() == Type::link) api::tree::set_name(object, "target", target());
  object.set("size", size()).set("mode", fmt::format("{:04o}", mode()));
  object.set("time", api::tree::time_text(modified().tv_sec));
  return object.set("attributes", api::describe_record(state().schema, state().record)).pretty();
}

void list(Context& context, std::span<const SecretKey> keys, const archive::OpenSettings& settings,
          const Filter& filter, Source& in, const std::function<void(const Entry&)>& take) {
  archive::read_archive(context.engine(), keys, settings.state(), in, [&](archive::Reader& reader) {
    const OpenedTree opened(reader, filter.state());
    reader.finish();
    for (const api::tree::Entry& entry : opened.entries()) {
      if (!entry.is_leaf()) continue;
      using api::tree::ListedEntry;
      take(Entry(std::make_shared<ListedEntry>(ListedEntry{entry, opened.record(entry), reader.schema()})));
    }
  });
}

void write_tar(Context& context, std::span<const SecretKey> keys, const archive::OpenSettings& settings,
               const Filter& filter, Source& in, Sink& out) {
  archive::read_archive(context.engine(), keys, settings.state(), in,
                        [&](archive::Reader& reader) { api::tree::write_tar(reader, filter.state(), out); });
}

Output::Output(const std::string& path) : folder_(std::make_unique<api::tree::StagedFolder>(path)) {}
Output::Output(Output&&) noexcept = default;
Output& Output::operator=(Output&&) noexcept = default;
Output::~Output() = default;

Output& Output::overwrite(bool on) {
  folder_->rules().overwrite = on;
  return *this;
}

Output& Output::spare(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) == 0) folder_->rules().spared.push_back(status);
  return *this;
}

void Output::cancel() { folder_->cancel(); }

void restore(Context& context, std::span<const SecretKey> keys, const archive::OpenSettings& settings,
             const Filter& filter, Source& in, Output& out) {
  archive::read_archive(context.engine(), keys, settings.state(), in, [&](archive::Reader& reader) {
    OpenedTree opened(reader, filter.state());
    try {
      opened.write_to(out.folder());
    } catch (...) {
      out.folder().clear();
      throw;
    }
  });
  if (out.folder().lost_metadata())
    context.engine().log(LogLevel::warning, "the file system did not take every mode and time");
}

}  // namespace latcrypt::tree
