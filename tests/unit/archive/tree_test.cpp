// Anyone with the public key can seal a tree, so these are forged through the container's own writer.

#include "latcrypt/tree.hpp"

#include <fnmatch.h>

#include <catch2/catch.hpp>
#include <filesystem>
#include <fstream>
#include <random>

#include "archive/container/writer.hpp"
#include "archive/tree/glob.hpp"
#include "core/policy.hpp"
#include "file/fields.hpp"
#include "latcrypt/kpabe.hpp"
#include "support/files.hpp"

namespace latcrypt::test {
namespace {

namespace fs = std::filesystem;

std::string raw_entry(unsigned type, std::string_view path, std::uint64_t size, unsigned mode = 0755) {
  Bytes out;
  file::FieldWriter(out)
      .number(static_cast<std::uint8_t>(type))
      .number(static_cast<std::uint16_t>(mode))
      .number(std::uint64_t{1000})
      .number(std::uint32_t{0})
      .number(size)
      .number(static_cast<std::uint16_t>(path.size()))
      .raw(bytes_of(path));
  return std::string(text_of(out));
}

std::string file_entry(std::string_view path, std::uint64_t size = 0) { return raw_entry(1, path, size); }
std::string folder_entry(std::string_view path, unsigned mode = 0755) { return raw_entry(2, path, 0, mode); }
std::string link_entry(std::string_view path, const std::string& to) {
  return raw_entry(3, path, to.size()) + to;
}

/// Each item is under the attribute `a` or `b`.
using Items = std::vector<std::pair<std::string, std::string>>;

struct TreeForger {
  TreeForger() {
    std::string pattern = fs::temp_directory_path() / "latcrypt-tree-XXXXXX";
    scratch = mkdtemp(pattern.data());
    fs::create_directory(scratch / "outside");
  }
  TreeForger(const TreeForger&) = delete;
  ~TreeForger() { fs::remove_all(scratch); }

  std::string forge(const Items& items) {
    return written_by([&](Sink& out) {
      archive::Writer writer(context.engine(), keys[0].public_key(), api::Kind::sealed_tree, {}, out);
      for (const auto& [attribute, bytes] : items) {
        writer.begin(writer.envelope_for(policy::read_record(schema.state().schema, std::vector{attribute})));
        writer.write(bytes_of(bytes));
      }
      writer.finish();
    });
  }

  void restore(const std::string& sealed) {
    MemorySource in(bytes_of(sealed));
    tree::Output out(scratch / "out");
    tree::restore(context, keys, {}, {}, in, out.overwrite());
  }

  [[nodiscard]] std::ptrdiff_t files_on_disk() const {
    return std::distance(fs::recursive_directory_iterator(scratch), {});
  }

  Context context{{.backend = BackendChoice::cpu, .threads = 1}};
  Schema schema = Schema::of_bools({"a", "b"});
  std::vector<SecretKey> keys{kpabe::keygen(context, kpabe::setup_scheme(context, "kpabe", schema).secret_key,
                                            Policy::parse(schema, "a or b"))};
  fs::path scratch;
};

}  // namespace

TEST_CASE_METHOD(TreeForger, "a forged tree is refused, and leaves nothing on the disk") {
  const std::string outside = scratch / "outside";
  const std::vector<std::pair<std::string, Items>> forgeries{
      {"may lead out", {{"a", file_entry("../escape")}}},
      {"may lead out", {{"a", file_entry(outside + "/escape")}}},
      {"may lead out", {{"a", folder_entry("d") + file_entry("d/../../escape")}}},
      {"may lead out", {{"a", folder_entry(".", 0777)}}},
      {"may lead out", {{"a", folder_entry("d") + file_entry("d//f")}}},
      {"not well formed", {{"a", file_entry(std::string("..\0x", 4))}}},
      {"not a folder", {{"a", link_entry("l", outside) + file_entry("l/escape")}}},
      {"not a folder", {{"a", link_entry("l", outside)}, {"b", file_entry("l/escape")}}},
      {"disagree", {{"a", link_entry("l", outside)}, {"b", folder_entry("l") + file_entry("l/escape")}}},
      {"disagree", {{"a", link_entry("l", outside + "/escape")}, {"b", file_entry("l")}}},
      {"disagree",
       {{"a", folder_entry("d", 0700) + file_entry("d/f")}, {"b", folder_entry("d") + file_entry("d/g")}}},
      {"listed twice", {{"a", link_entry("l", outside + "/escape") + file_entry("l")}}},
      {"not well formed", {{"a", raw_entry(4, "device", 0)}}},
      {"not well formed", {{"a", raw_entry(1, "fifo", 0, 010644)}}},
      {"not well formed", {{"a", raw_entry(3, "l", std::uint64_t{1} << 40U)}}},
      {"not well formed", {{"a", ""}}},
      {"not well formed", {{"a", file_entry("f", 2)}}},
      {"not well formed", {{"a", file_entry("f", std::uint64_t{1} << 62U)}, {"a", "x"}}},
      {"not well formed", {{"a", file_entry("f", 2)}, {"a", "xyz"}}},
      {"not well formed", {{"a", file_entry("f", 1)}, {"a", "x"}, {"a", "y"}}},
      {"not well formed", {{"a", file_entry("f", 1)}, {"b", file_entry("g")}, {"b", "x"}}}};
  for (const auto& forgery : forgeries) {
    INFO("forgery " << &forgery - forgeries.data());
    const std::string sealed = forge(forgery.second);
    CHECK_THAT(complaint_of([&] { restore(sealed); }),
               Catch::Contains("damaged") && Catch::Contains(forgery.first));
    CHECK(files_on_disk() == 1);
    const auto to_tar = [&](Source& in, Sink& out) { tree::write_tar(context, keys, {}, {}, in, out); };
    CHECK_THAT(complaint_of([&] { piped(sealed, to_tar); }), Catch::Contains(forgery.first));
  }
}

TEST_CASE_METHOD(TreeForger, "one tree's links do not lead the next tree out of the folder") {
  const std::string outside = scratch / "outside";
  restore(forge({{"a", link_entry("d", outside) + link_entry("f", outside + "/escape")}}));
  REQUIRE(fs::read_symlink(scratch / "out/d") == outside);
  restore(forge({{"a", folder_entry("d") + file_entry("d/escape") + file_entry("f", 1)}, {"a", "x"}}));
  CHECK(fs::is_empty(outside));
  CHECK(fs::is_directory(fs::symlink_status(scratch / "out/d")));
  CHECK(fs::is_regular_file(fs::symlink_status(scratch / "out/f")));
}

TEST_CASE_METHOD(TreeForger, "a file that changes while the tree is sealed ends the run") {
  const fs::path path = scratch / "outside/b";
  const std::vector<std::function<void()>> changes{
      [&] { std::ofstream(path, std::ios::app) << "more"; }, [&] { fs::resize_file(path, 1); },
      [&] { fs::last_write_time(path, fs::last_write_time(path) + std::chrono::seconds(1)); },
      [&] { fs::copy(path, scratch / "twin"), fs::rename(scratch / "twin", path); }};
  std::ofstream(scratch / "outside/a") << "a";
  // The first report comes before the file is opened, and the second within it.
  for (const int moment : {1, 2}) {
    for (const auto& change : changes) {
      if (moment == 2 && &change == &changes.back()) continue;
      std::ofstream(path) << random_text(300000);
      int reports = 0;
      Context watched({.threads = 1, .progress = [&](const Progress& progress) {
                         if (progress.stage == "encrypting" && ++reports == moment) change();
                       }});
      MemorySink out;
      const tree::Input input = tree::Input(scratch / "outside");
      CHECK_THAT(complaint_of([&] {
                   tree::seal(watched, keys[0].public_key(), archive::SealSettings().attributes({"a"}), input,
                              out);
                 }),
                 Catch::Contains("outside/b: changed"));
    }
  }
}

TEST_CASE_METHOD(TreeForger, "a listed entry has the attributes that it was sealed under") {
  const std::string sealed = forge({{"b", folder_entry("d") + link_entry("d/l", "to")}});
  MemorySource in(bytes_of(sealed));
  std::vector<tree::Entry> entries;
  tree::list(context, keys, {}, {}, in, [&](const tree::Entry& entry) { entries.push_back(entry); });
  REQUIRE(entries.size() == 1);
  CHECK(entries[0].path() == "d/l");
  CHECK(entries[0].target() == "to");
  CHECK(entries[0].modified().tv_sec == 1000);
  CHECK(entries[0].attributes() == std::vector<std::string>{"a=false", "b=true"});
}

TEST_CASE("globs agree with fnmatch on ASCII, and count characters elsewhere") {
  using api::tree::glob_matches;
  const std::vector<std::string> elements{"a",    "b",    ".",     "*",    "*",  "?",
                                          "[ab]", "[!a]", "[a-c]", "[]a]", "[*]"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 20000; ++trial) {
    std::string pattern;
    std::string name;
    for (auto i = random() % 5; i > 0; --i) pattern += elements[random() % elements.size()];
    for (auto i = random() % 5; i > 0; --i) name += "abc.*]"[random() % 6];
    if (glob_matches(pattern, name) != (fnmatch(pattern.c_str(), name.c_str(), 0) == 0))
      FAIL(pattern << " " << name);
  }
  CHECK(glob_matches("caf?", "caf\u00e9"));
  CHECK(glob_matches("caf?", "caf\xe9"));
  CHECK(glob_matches("[\u00e0-\u00ef]", "\u00e9"));
  CHECK_FALSE(glob_matches("caf??", "caf\u00e9"));
  CHECK(glob_matches("a[", "a["));
}

}  // namespace latcrypt::test
