// A sealed tree's catalogs, and the labels that make them.

#include <filesystem>
#include <map>

#include "archive/tree/catalog.hpp"
#include "archive/tree/labels.hpp"
#include "fuzz/targets/target.hpp"

namespace latcrypt::fuzz {
namespace {

namespace trees = api::tree;

/// This stands between the catalogs of an input.
constexpr std::string_view kNextCatalog = "NEXT";

trees::Entries sample_tree() {
  using trees::Type;
  trees::Entries entries{
      {.path = "a", .mode = 0755, .type = Type::folder},
      {.path = "a/[b]", .envelope = 1, .mode = 0700, .type = Type::folder},
      {.path = "a/e\u0301.txt", .size = 5, .seconds = -1, .mode = 04644, .type = Type::file},
      {.path = "a/\xff", .target = "../..", .envelope = 1, .type = Type::link},
      {.path = "a.txt", .nanoseconds = 7, .envelope = 2, .type = Type::file}};
  trees::mark_parents(entries);
  return entries;
}

std::string catalogs_of(const trees::Entries& entries) {
  return test::written_by([&](Sink& out) {
           trees::write_catalogs(
               entries, [&](std::uint32_t) { out.write(bytes_of(kNextCatalog)); }, out);
         })
      .substr(kNextCatalog.size());
}

Inputs catalog_seeds() { return {catalogs_of(sample_tree())}; }

void run_catalog(std::string_view input) {
  trees::CatalogReader reader;
  std::uint32_t envelope = 0;
  for (std::size_t start = 0; start <= input.size(); start += kNextCatalog.size()) {
    const std::string_view catalog = input.substr(start, input.find(kNextCatalog, start) - start);
    Trickle in(catalog);
    reader.add(envelope++, in);
    start += catalog.size();
  }
  const trees::Entries entries = reader.finish();
  std::map<std::string, trees::Type> seen{{"", trees::Type::folder}};
  for (const trees::Entry& entry : entries) {
    const std::filesystem::path path(entry.path);
    ensure(path.is_relative() && path.lexically_normal().string() == entry.path && *path.begin() != ".." &&
               entry.path != ".",
           "a path stays within the folder");
    ensure(seen[path.parent_path()] == trees::Type::folder, "only a folder holds anything");
    ensure(seen.emplace(entry.path, entry.type).second, "no path comes twice");
  }
  ensure(catalogs_of(entries) == input, "a tree has only one encoding");
}

Inputs labels_seeds() {
  return {"path,team,urgent\n.,hr,\na\\[b]\\,legal,yes\n**/*.t?[!a-c],,no\n./a/\u00e9.txt,hr,\n",
          "Title\r\nteam;path\r\nhr;\"*\"\r\n", R"({"path": "/", "team": "hr", "urgent": true})"};
}

void run_labels(std::string_view input) {
  static const policy::Schema schema = policy::Schema::parse(
      R"({"attributes": [{"name": "team", "type": "enum", "values": ["hr", "legal"]},
                         {"name": "urgent", "type": "bool"}]})");
  Trickle in(input);
  trees::Entries entries = sample_tree();
  const trees::Labels labels(schema, &in, {}, [](const std::string&) {});
  constexpr std::uint32_t kLabelled = 9;
  labels.apply(entries, [](const policy::Record&) { return kLabelled; });
  for (const trees::Entry& entry : entries)
    ensure(entry.is_leaf() == (entry.envelope == kLabelled), "the leaves, and no others, get attributes");
}

}  // namespace

Target catalog_target() { return {"catalog", catalog_seeds, run_catalog}; }
Target labels_target() { return {"labels", labels_seeds, run_labels}; }

}  // namespace latcrypt::fuzz
