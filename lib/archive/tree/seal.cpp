#include <algorithm>

#include "archive/container/writer.hpp"
#include "archive/tree/catalog.hpp"
#include "archive/tree/labels.hpp"
#include "archive/tree/source_tree.hpp"
#include "base/text.hpp"
#include "core/policy.hpp"
#include "core/settings.hpp"
#include "latcrypt/printable.hpp"
#include "latcrypt/tree.hpp"

namespace latcrypt::api::tree {

struct InputFields {
  std::string path;
  Source* labels = nullptr;
  bool allow_unmatched = false;
  std::vector<std::string> left_out{};
};

namespace {

constexpr std::size_t kReadBytes = std::size_t{128} << 10U;

void write_contents(const Engine& engine, const SourceTree& source, const Entries& entries,
                    latcrypt::archive::Writer& writer) {
  const auto has_content = [](const Entry& entry) { return entry.type == Type::file && entry.size > 0; };
  Progress progress{"encrypting", 0, 0};
  for (const Entry& entry : entries) progress.total += has_content(entry) ? entry.size : 0;
  SecretBytes buffer(kReadBytes);
  for (const Entry& entry : entries) {
    if (!has_content(entry)) continue;
    const SourceTree::File file(source, entry);
    writer.begin(entry.envelope);
    for (std::uint64_t left = entry.size; left > 0;) {
      const ByteSpan piece = ByteSpan(buffer).first(std::min<std::uint64_t>(left, buffer.size()));
      file.read(piece);
      left -= piece.size();
      if (left == 0) file.check_unchanged();
      writer.write(piece);
      progress.done += piece.size();
      engine.progress(progress);
    }
  }
}

void seal_tree(Engine& engine, const PublicKey& key, const SealFields& settings, const InputFields& input,
               Sink& out) {
  if (!settings.restrictions.empty()) refuse("a folder has no columns to restrict");
  latcrypt::archive::Writer writer(engine, key, Kind::sealed_tree, settings, out);
  const SourceTree source(input.path);
  const Schema schema = key.schema();
  const Labels labels(schema.state().schema, input.labels,
                      {settings.attributes, settings.quoted_lines, input.allow_unmatched},
                      [&](const std::string& warning) { engine.log(LogLevel::warning, warning); });
  Entries entries = source.walk(engine, input.left_out);
  if (std::ranges::none_of(entries, &Entry::is_leaf))
    throw DetailedError(Error(Cause::request, "holds nothing to seal")).under(printable(input.path));
  labels.apply(entries, [&](const policy::Record& record) { return writer.envelope_for(record); });
  write_catalogs(
      entries, [&](std::uint32_t envelope) { writer.begin(envelope); }, writer);
  write_contents(engine, source, entries, writer);
  writer.finish();
}

}  // namespace
}  // namespace latcrypt::api::tree

namespace latcrypt::tree {

using api::tree::InputFields;

Input::Input(const std::string& path) : Handle(std::make_shared<InputFields>(InputFields{path})) {}

Input& Input::labels(Source& table) { return api::set_field(*this, &InputFields::labels, &table); }
Input& Input::allow_unmatched(bool on) { return api::set_field(*this, &InputFields::allow_unmatched, on); }

Input& Input::leave_out(const std::string& path) {
  std::vector<std::string> paths = state().left_out;
  paths.push_back(path);
  return api::set_field(*this, &InputFields::left_out, std::move(paths));
}

void seal(Context& context, const PublicKey& key, const archive::SealSettings& settings, const Input& input,
          Sink& out) {
  api::tree::seal_tree(context.engine(), key, settings.state(), input.state(), out);
}

}  // namespace latcrypt::tree
