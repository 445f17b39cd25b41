// This program is written against the headers in released/. It must do the same when it is compiled against
// those and run with today's library, and when it is compiled against today's headers.
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <latcrypt/latcrypt.hpp>
#include <map>
#include <span>

namespace {

using namespace latcrypt;
using Strings = std::vector<std::string>;

#define EXPECT(...) expect(__VA_ARGS__, #__VA_ARGS__)

void expect(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "it does not hold that %s\n", claim);
  std::exit(1);
}

bool is(const Strings& entries, const std::string& wanted) {
  std::string joined;
  for (const std::string& entry : entries) joined += "<" + entry + ">";
  return joined == wanted;
}

struct Label {
  operator std::string() const { return "label"; }
};
struct Row {
  operator Strings() const { return {"row"}; }
};
struct Json {
  template <std::derived_from<Strings> Array>
  operator Array() const {
    return {"json"};
  }
};

Attributes returned(Strings entries) { return entries; }
Attributes nothing() { return {}; }
void add_to(Strings& entries) { entries.emplace_back("added"); }

void construct_attributes() {
  const Strings two{"a", "b"};
  const std::initializer_list<std::string> list{"a", "b"};
  const std::array<const char*, 2> argv{"a", "b"};
  const std::allocator<std::string> allocator;
  const Attributes from_list = list;
  const Attributes from_row = Row();
  const Attributes from_json = Json();
  EXPECT(is(from_list, "<a><b>") && is(from_row, "<row>") && is(from_json, "<json>"));
  EXPECT(is(Attributes{"a", "b"}, "<a><b>") && is(Attributes({"a", "b"}), "<a><b>"));
  EXPECT(is(Attributes{{"a"}, {"b"}}, "<a><b>") && is(Attributes{{"a", "b", "c"}}, "<a><b><c>"));
  EXPECT(is(Attributes{two}, "<a><b>") && is(returned(two), "<a><b>") && nothing().empty());
  EXPECT(is(Attributes(2), "<><>") && is(Attributes(2, "a"), "<a><a>") && is(Attributes{2, "a"}, "<a><a>"));
  EXPECT(is(Attributes{two.begin(), two.end()}, "<a><b>") &&
         is(Attributes({two.begin(), two.end()}), "<a><b>"));
  EXPECT(is(Attributes(argv.begin(), argv.end()), "<a><b>") &&
         is(Attributes{argv.begin(), argv.end()}, "<a><b>"));
  EXPECT(is(Attributes(two, allocator), "<a><b>") && is(Attributes({"a", "b"}, allocator), "<a><b>"));
  EXPECT(Attributes(allocator).empty());
}

void construct_entries() {
  const std::string line = "wind=3,snow";
  const std::string_view view = line;
  const char* start = line.c_str();
  EXPECT(is(Attributes{Label(), line}, "<label><wind=3,snow>") && is(Attributes{{}, "a"}, "<><a>"));
  EXPECT(is(Attributes{{view.data(), view.find(',')}}, "<wind=3>") && is(Attributes{{line, 7, 4}}, "<snow>"));
  EXPECT(is(Attributes{{line.begin(), line.begin() + 4}}, "<wind>") && is(Attributes{{'h', 'r'}}, "<hr>"));
  EXPECT(is(Attributes{{start, start + 6}}, "<wind=3>") &&
         is(Attributes{{view.begin() + 7, view.end()}}, "<snow>"));
}

void change_attributes() {
  Strings two{"a", "b"};
  Attributes entries;
  entries = {"c", "d"};
  entries.push_back(Label());
  entries.push_back({two[0].begin(), two[0].end()});
  entries.emplace_back(std::string_view("e"));
  entries.emplace_back(2, 'f');
  entries.insert(entries.begin(), {"g", "h"});
  std::copy(two.begin(), two.end(), std::back_inserter(entries));
  std::erase(entries, "a");
  add_to(entries);
  EXPECT(is(entries, "<g><h><c><d><label><e><ff><b><added>"));
  std::swap(entries, two);
  EXPECT(is(entries, "<a><b>") && entries != two && entries < two &&
         is(two.empty() ? two : entries, "<a><b>"));
  entries = two;
  EXPECT(entries == two && std::span<const std::string>(entries).size() == two.size());
  entries = {};
  EXPECT(entries.empty());
  const std::vector<Attributes> rows{{"a", "b"}, {"c"}, {}, two};
  EXPECT(is(rows[0], "<a><b>") && is(rows[1], "<c>") && rows[2].empty());
  const std::map<Attributes, int> counts{{{"a", "b"}, 1}, {two, 2}};
  EXPECT(counts.at({"a", "b"}) == 1 && counts.at(two) == 2);
}

// The library calls a program's own Source through its vtable.
class Note final : public Source {
 public:
  std::size_t read(ByteSpan buffer) override { return text_.read(buffer); }
  [[nodiscard]] std::string name() const override { return "note"; }

 private:
  MemorySource text_{bytes_of("Roads are closed.")};
};

template <class Action>
Error error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  return {Cause::system, "no error"};
}

void run_main_job() {
  int reports = 0;
  Context context(
      {.backend = BackendChoice::cpu, .threads = 1, .progress = [&](const Progress&) { ++reports; }});
  const Schema schema = Schema::of_bools({"hr", "legal"});
  const Policy policy = Policy::parse(schema, "legal");
  const Strings legal{"legal"};
  EXPECT(policy.holds({"hr", "legal"}) && policy.holds(legal) && policy.holds({legal.begin(), legal.end()}));
  EXPECT(policy.holds({legal}) && policy.holds(Attributes{"legal"}) && !policy.holds({}));

  const KeyPair org = kpabe::setup(context, schema);
  const SecretKey key = kpabe::keygen(context, org.secret_key, policy, {.all = false});
  const auto round_trip = [&](const Attributes& attributes) {
    Note note;
    MemorySink sealed;
    kpabe::encrypt(context, org.public_key, attributes, note, sealed, {.armor = true, .compress = true});
    MemorySource in(sealed.bytes());
    MemorySink plain;
    decrypt(context, key, in, plain, {});
    MemorySource again(sealed.bytes());
    decrypt(context, key, again, plain, {.trust_proxy = true});
    return std::string(text_of(plain.bytes()));
  };
  EXPECT(round_trip({"legal"}) == "Roads are closed.Roads are closed." && reports > 0);
  EXPECT(error_of([&] { round_trip({}); }).cause() == Cause::denied);

  Note note;
  EXPECT(error_of([&] { SecretKey::load(note, {}); }).what() == std::string("note: not a latcrypt file"));
  EXPECT(error_of([] { const FileSource missing("/dev/null/missing"); }).system_code() == ENOTDIR);
}

}  // namespace

int main() {
  construct_attributes();
  construct_entries();
  change_attributes();
  run_main_job();
}
