#include "keys.hpp"
#include "latcrypt/archive.hpp"
#include "latcrypt/tree.hpp"

namespace latcrypt::python {
namespace {

archive::SealSettings seal_settings(const Texts& attributes, bool armor, bool compress,
                                    std::optional<std::uint64_t> max_envelope_bytes, const Signer& signer) {
  archive::SealSettings settings;
  settings.attributes(attributes).armor(armor).compress(compress);
  if (max_envelope_bytes) settings.max_envelope_bytes(*max_envelope_bytes);
  return signing(settings, signer);
}

archive::OpenSettings open_settings(const std::optional<std::string>& where, bool allow_partial,
                                    const Signers& signers) {
  archive::OpenSettings settings;
  if (where) settings.where(*where);
  return trusting(settings.allow_partial(allow_partial), signers);
}

nb::object seal_table(const PublicKey& key, archive::SealSettings settings, nb::handle table,
                      const Target& sink, const std::vector<std::pair<std::string, Texts>>& restrict,
                      bool quoted_lines) {
  settings.quoted_lines(quoted_lines);
  for (const auto& [attribute, columns] : restrict) settings.restrict_columns(attribute, columns);
  return transform(table, sink, [&](Call& call, Source& in, Sink& out) {
    archive::seal_table(call.context(), key, settings, in, out);
  });
}

nb::object open_archive(const SecretKeys& keys, const archive::OpenSettings& settings, nb::handle source,
                        const Target& sink) {
  return transform(source, sink, [&](Call& call, Source& in, Sink& out) {
    archive::open(call.context(), keys, settings, in, out);
  });
}

nb::object seal_folder(const PublicKey& key, const archive::SealSettings& settings, nb::handle folder,
                       const Target& sink, const std::optional<nb::object>& labels, bool allow_unmatched) {
  tree::Input input(path_of(folder));
  std::optional<Input> table;
  if (labels) table.emplace(*labels);
  Output out(sink);
  released([&](Call& call) {
    if (table) input.labels(table->open());
    if (out.path()) input.leave_out(*out.path());
    tree::seal(call.context(), key, settings, input.allow_unmatched(allow_unmatched),
               table ? out.open(*table) : out.open());
    out.commit();
  });
  return out.result();
}

// A name need not be UTF-8, so it comes as Python's own functions give it.
nb::list list_folder(const SecretKeys& keys, const archive::OpenSettings& settings,
                     const tree::Filter& filter, nb::handle source) {
  Input in(source);
  std::vector<tree::Entry> entries;
  released([&](Call& call) {
    tree::list(call.context(), keys, settings, filter, in.open(),
               [&](const tree::Entry& entry) { entries.push_back(entry); });
  });
  const auto raw = [](const std::string& name) { return nb::bytes(name.data(), name.size()); };
  nb::list listed;
  for (const tree::Entry& entry : entries)
    listed.append(nb::make_tuple(raw(entry.path()), raw(entry.target()), entry.json()));
  return listed;
}

void restore_folder(const SecretKeys& keys, const archive::OpenSettings& settings, const tree::Filter& filter,
                    nb::handle source, nb::handle folder, bool overwrite) {
  Input in(source);
  const std::string path = path_of(folder);
  released([&](Call& call) {
    tree::Output out(path);
    if (in.path()) out.spare(*in.path());
    tree::restore(call.context(), keys, settings, filter, in.open(), out.overwrite(overwrite));
  });
}

tree::Filter filter_of(const std::vector<nb::str>& only, std::optional<std::uint64_t> max_bytes) {
  tree::Filter filter;
  Texts globs;
  globs.reserve(only.size());
  for (const nb::str& glob : only) globs.push_back(path_of(glob));
  if (!globs.empty()) filter.only(globs);
  if (max_bytes) filter.max_bytes(*max_bytes);
  return filter;
}

}  // namespace

void bind_archives(nb::module_& module) {
  const nb::class_<archive::SealSettings> sealing(module, "SealSettings");
  const nb::class_<archive::OpenSettings> opening(module, "OpenSettings");
  module.def("seal_settings", seal_settings);
  module.def("open_settings", open_settings);
  module.def("seal_table", seal_table);
  module.def("open_archive", open_archive);

  const nb::class_<tree::Filter> filter(module, "Filter");
  module.def("tree_filter", filter_of);
  module.def("seal_folder", seal_folder);
  module.def("list_folder", list_folder);
  module.def("restore_folder", restore_folder);
}

}  // namespace latcrypt::python
