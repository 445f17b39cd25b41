// The files of kpabe-compact, through the public API. tests/unit/compact has the mathematics.

#include <catch2/catch.hpp>
#include <random>

#include "compact_files/ciphertext.hpp"
#include "compact_files/public_key.hpp"
#include "keypolicy/envelope.hpp"
#include "keypolicy/parts.hpp"
#include "support/authority.hpp"
#include "support/forgery.hpp"

namespace latcrypt::test {
namespace {

using Catch::Contains;

constexpr std::string_view kProjects = R"({"attributes": [
  {"name": "project", "type": "text"}, {"name": "labels", "type": "tags"},
  {"name": "a", "type": "bool"}, {"name": "b", "type": "bool"},
  {"name": "level", "type": "number", "min": 0, "max": 5, "default": 0})";

Schema projects(const std::string& more = "") { return Schema::parse(std::string(kProjects) + more + "]}"); }

struct Compact : Authority {
  explicit Compact(const Schema& schema = projects()) : Authority(Schema::of_bools({"a"})) {
    keys = kpabe::setup_scheme(context, "kpabe-compact", schema);
  }

  SecretKey key(std::string_view text) {
    return keypolicy::master_part(keys.secret_key).keygen(context.engine(), policy(text), issued++);
  }
  void revoke(const std::vector<keypolicy::Serial>& serials) {
    keys.public_key =
        loaded<PublicKey>(saved(keypolicy::public_part(keys.public_key).with_revocations(1, serials)));
  }

  keypolicy::Serial issued = 0;
};

struct CompactFiles : Compact {
  SecretKey user = key("project = apollo and a");
  Plan fixed = plan("a and project = APOLLO");
  std::string whole = encrypt({"project=Apollo", "labels=draft", "a"}, "memo");
  std::string small = eval(fixed, whole);
};

CompactFiles& compact_files() {
  static CompactFiles files;
  return files;
}

/// A formula is its text, and the same function in plain code.
struct Row {
  std::string project;
  std::set<std::string> labels;
  bool a, b;
  unsigned level;
};
struct Formula {
  std::string text;
  std::function<bool(const Row&)> holds;
};

Formula random_formula(std::mt19937& random, int depth) {
  const auto below = [&](unsigned count) { return static_cast<unsigned>(random() % count); };
  const std::string name(1, "xyz"[below(3)]);
  const unsigned level = 1 + below(4);
  switch (depth == 0 ? below(6) : 6 + below(3)) {
    case 0:
      return {"project = " + name, [=](const Row& row) { return row.project == name; }};
    case 1:
      return {"project in (w, " + name + ")",
              [=](const Row& row) { return row.project == name || row.project == "w"; }};
    case 2:
      return {"labels has " + name, [=](const Row& row) { return row.labels.contains(name); }};
    case 3:
      return {"a", [](const Row& row) { return row.a; }};
    case 4:
      return {"not b", [](const Row& row) { return !row.b; }};
    case 5:
      return {"level >= " + std::to_string(level), [=](const Row& row) { return row.level >= level; }};
    default:
      break;
  }
  const std::array parts{random_formula(random, depth - 1), random_formula(random, 0),
                         random_formula(random, 0)};
  const unsigned least = 1 + below(2);
  return {std::to_string(least) + " of (" + parts[0].text + ", " + parts[1].text + ", " + parts[2].text + ")",
          [=](const Row& row) {
            return std::ranges::count_if(parts, [&](const Formula& part) { return part.holds(row); }) >=
                   least;
          }};
}

}  // namespace

TEST_CASE("compact: random policies open what a plain evaluation admits, unless their key is revoked") {
  Compact org;
  std::mt19937 random(15);
  std::vector<std::pair<Formula, SecretKey>> readers;
  while (readers.size() < 20) {
    Formula formula = random_formula(random, 1 + static_cast<int>(readers.size() % 2));
    if (!failure_of([&] { static_cast<void>(org.policy(formula.text)); }))
      readers.emplace_back(formula, loaded<SecretKey>(saved(org.key(formula.text))));
  }
  std::array<unsigned, 2> outcomes{};
  for (int round = 0; round < 16; ++round) {
    const std::vector<keypolicy::Serial> revoked(random() % 2,
                                                 static_cast<keypolicy::Serial>(random() % readers.size()));
    org.revoke(revoked);
    Row row{std::string(random() % 4 != 0, "wxyz"[random() % 4]),
            {},
            random() % 2 == 0,
            random() % 2 == 0,
            static_cast<unsigned>(random() % 6)};
    Attributes attributes{{"project", row.project},
                          {"a", row.a ? "yes" : "no"},
                          {"b", row.b ? "yes" : "no"},
                          {"level", std::to_string(row.level)}};
    for (const char* label : {"x", "y", "z"}) {
      if (random() % 2 == 0) row.labels.insert(label), attributes.push_back({"labels", label});
    }
    const std::string file = org.encrypt(attributes, "memo");
    for (keypolicy::Serial serial = 0; serial < readers.size(); ++serial) {
      const auto& [formula, key] = readers[serial];
      CAPTURE(round, formula.text);
      const bool opens = formula.holds(row) && std::ranges::count(revoked, serial) == 0;
      ++outcomes.at(opens);
      REQUIRE(org.refusal(key, file) == (opens ? std::nullopt : std::optional(Cause::denied)));
      const Plan plan = org.plan(formula.text);
      if (opens) REQUIRE(org.decrypt(key, org.eval(plan, file)) == "memo");
      if (!formula.holds(row)) REQUIRE(failure_of([&] { org.eval(plan, file); }) == Cause::denied);
    }
  }
  CHECK(std::ranges::min(outcomes) > 15);
}

TEST_CASE("compact: a changed or cut file is damaged, wherever the spot") {
  CompactFiles& org = compact_files();
  check_damage_is_found(org.small, [&](const std::string& file) { org.decrypt(org.user, file); });
  check_damage_is_found(saved(org.keys.public_key), loaded<PublicKey>);
  check_damage_is_found(saved(org.fixed), loaded<Plan>);
  const std::string key = saved(org.user);
  CHECK(failure_of([&] { loaded<SecretKey>(flipped(key, key.size() / 2)); }) == Cause::damaged);
}

TEST_CASE("compact: a forged section, used or not, and a forged MAC give one and the same error") {
  CompactFiles& org = compact_files();
  const std::string complaint =
      complaint_of([&] { org.decrypt(org.user, with_field(org.whole, "mac", Digest{})); });
  CHECK_THAT(complaint, Contains("forged"));
  for (const std::string& file : {org.whole, org.small}) {
    REQUIRE((Parts(file).joined() == file));
    for (const char* name : {"head", "texts", "wires"}) {
      const std::string content = Parts(file).sections.at(name);
      for (std::size_t at = 0; at < content.size(); at += content.size() / 12 + 1) {
        CAPTURE(name, at);
        const std::string forged = with_section(file, name, flipped(content, at));
        REQUIRE(complaint_of([&] { org.decrypt(org.user, forged, {.trust_proxy = true}); }) == complaint);
        REQUIRE(failure_of([&] {
                  keypolicy::open_envelope(org.context.engine(), org.keys.secret_key, bytes_of(forged), {});
                }) == Cause::damaged);
      }
    }
  }
}

TEST_CASE("compact: a proxy cannot change a wire that it drops, or claim one that it lacks") {
  CompactFiles& org = compact_files();
  const Parts parts(org.small);
  CHECK(parts.sections.at("wires").size() < Parts(org.whole).sections.at("wires").size());
  // The list starts with two wires of the schema, of six bytes each. The policy does not read the second.
  CHECK(org.refusal(org.user, with_section(org.small, "list", flipped(parts.sections.at("list"), 11, 2))) ==
        Cause::damaged);
  for (const unsigned bit : {2U, 128U})
    CHECK(org.refusal(org.user, with_section(org.small, "sent",
                                             flipped(parts.sections.at("sent"), 0, bit))) == Cause::damaged);
  CHECK(org.refusal(org.user, with_field(org.small, "kind", "ciphertext")) == Cause::damaged);
  CHECK_THAT(complaint_of([&] { org.decrypt(org.key("labels has draft"), org.small); }),
             Contains("another policy"));
}

TEST_CASE("compact: a reader refuses texts that are not those of the wires") {
  CompactFiles& org = compact_files();
  const auto& key = dynamic_cast<const compact::files::Public&>(org.keys.public_key.state());
  const auto sealed_with = [&](const std::string& text) {
    const compact::files::TextCoder coder = key.texts();
    const auto sections = std::make_shared<compact::files::Sections>(
        compact::files::Sections{coder.list_of({{8, 0}, {{0, "apollo"}}}, compact::holder_wires({})),
                                 Bytes(key.params().head_bytes()), coder.encode({{}, {{0, text}}})});
    const auto backend = org.context.engine().backend({});
    sections->wires = backend->allocate_host(sections->list.size() * key.params().wire_bytes());
    compact::encrypt(*key.on(backend), seed(2), sections->list, sections->head, sections->wires.bytes());
    compact::files::apply_text_cipher(sections->texts, seed(2), key.authority(), sections->list);
    keypolicy::Draft draft = compact::files::draft_of(key.label.header(), sections, false);
    return piped("memo", [&](Source& in, Sink& out) {
      api::write_ciphertext(org.context.engine(), compact::files::keys_of(seed(2), draft.writer.header()),
                            draft.writer, in, out, {});
    });
  };
  CHECK(org.decrypt(org.user, sealed_with("APOLLO")) == "memo");
  CHECK_THAT(complaint_of([&] { org.decrypt(org.user, sealed_with("gemini")); }), Contains("its texts"));
  CHECK(org.whole.find("pollo") == std::string::npos);
}

TEST_CASE("compact, rule 4: envelopes of one batch share no part, even for one record") {
  CompactFiles& org = compact_files();
  const std::vector<keypolicy::Record> records(2, {{8, 0}, {{0, "Apollo"}}});
  const auto sealed = keypolicy::seal_envelopes(org.context.engine(), org.keys.public_key, records);
  for (const char* name : {"head", "texts", "wires"}) {
    CHECK((Parts(std::string(text_of(sealed[0].file))).sections.at(name) !=
           Parts(std::string(text_of(sealed[1].file))).sections.at(name)));
  }
  for (const SecretKey& key : {org.user, org.keys.secret_key}) {
    const keypolicy::OpenedEnvelope opened =
        keypolicy::open_envelope(org.context.engine(), key, sealed[1].file, {});
    CHECK((opened.seed.bytes == sealed[1].seed.bytes && opened.name == sealed[1].name &&
           opened.record == records[1]));
  }
}

TEST_CASE("compact, rule 7: an appended attribute has no value in older files, not even false") {
  Compact org;
  const SecretKey old_key = org.key("a");
  const std::string old_file = org.encrypt({"a"}, "old");
  // The last wire has room for this bool, and older files hold a zero there.
  org.keys =
      kpabe::extend(org.keys.secret_key,
                    projects(R"(, {"name": "secret", "type": "bool"}, {"name": "site", "type": "text"})"));
  const std::string new_file = org.encrypt({"a", "site=Oslo"}, "new");
  const SecretKey new_key = org.key("a and not secret");
  CHECK(org.decrypt(old_key, new_file) == "new");
  CHECK(org.decrypt(new_key, new_file) == "new");
  CHECK(org.refusal(new_key, old_file) == Cause::denied);
  CHECK(org.decrypt(org.key("a or secret"), old_file) == "old");

  std::string many;
  for (int i = 0; i < 160; ++i) many += R"(, {"name": "n)" + std::to_string(i) + R"(", "type": "bool"})";
  CHECK_THAT(complaint_of([&] { kpabe::extend(Compact().keys.secret_key, projects(many)); }),
             Contains("parameters allow 40"));
}

TEST_CASE("the master key of kpabe opens whole and evaluated envelopes, after the same checks") {
  Authority org(Schema::of_bools({"a", "b"}));
  const std::vector<keypolicy::Record> records{{{8}, {}}};
  const keypolicy::SealedEnvelope sealed =
      keypolicy::seal_envelopes(org.context.engine(), org.keys.public_key, records).front();
  const std::string whole(text_of(sealed.file));
  const auto open = [&](const std::string& file) {
    return keypolicy::open_envelope(org.context.engine(), org.keys.secret_key, bytes_of(file), {});
  };
  const std::string small = org.eval(org.plan("a"), whole);
  CHECK(open(whole).seed.bytes == sealed.seed.bytes);
  CHECK(open(small).seed.bytes == sealed.seed.bytes);
  CHECK(failure_of([&] { open(with_field(small, "wires", "c")); }) == Cause::damaged);
}

}  // namespace latcrypt::test
