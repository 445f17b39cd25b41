#include <catch2/catch.hpp>
#include <fstream>
#include <map>

#include "core/engine.hpp"
#include "support/authority.hpp"
#include "table/csv.hpp"

namespace latcrypt {
namespace {

using Catch::Contains;
using namespace latcrypt::test;

Schema staff(std::string_view departments = R"("legal", "people")") {
  return Schema::parse(
      R"({"attributes": [{"name": "department", "type": "enum", "capacity": 8, "values": [)" +
      std::string(departments) + R"(]},
      {"name": "clearance", "type": "number", "min": 0, "max": 99, "default": 0},
      {"name": "urgent", "type": "bool"}]})");
}

Schema bools(std::size_t count) {
  std::vector<std::string> names(count);
  for (std::size_t i = 0; i < count; ++i) names[i] = "a" + std::to_string(i);
  return Schema::of_bools(names);
}

// Each row's text, and its cells under the columns that the schema names.
std::vector<std::pair<std::string, Attributes>> records_of(const std::string& path, const Schema& schema) {
  FileSource source(path);
  table::CsvReader reader(source);
  table::Row header;
  reader.next(header);
  std::vector<std::pair<std::string, Attributes>> records;
  for (table::Row row; reader.next(row);) {
    Attributes attributes;
    for (std::size_t i = 0; i < header.fields.size(); ++i) {
      if (schema.json().find(":\"" + header.fields[i] + '"') == std::string::npos) continue;
      attributes.push_back(header.fields[i] + "=" + row.fields[i]);
    }
    records.emplace_back(row.text, attributes);
  }
  return records;
}

}  // namespace

TEST_CASE("on real tables, a key opens just the rows that its policy admits, before and after eval") {
  const std::string table = GENERATE("weather/seattle-weather.csv", "airports/airports.csv");
  const std::string data = LATCRYPT_SOURCE_DIR "/tests/data/";
  const std::string folder = data + table.substr(0, table.find('/'));
  FileSource schema(folder + "/schema.json");
  Authority org(Schema::load(schema));
  const auto records = records_of(data + table, org.keys.public_key.schema());

  std::ifstream policies(folder + "/policies.tsv");
  std::string text;
  std::getline(policies, text);
  std::size_t tried = 0;
  for (std::size_t count = 0, first = 0; std::getline(policies >> std::ws, text, '\t') >> count >> first;
       ++tried) {
    CAPTURE(text);
    FileSource rows(data + table);
    const std::string admitted =
        written_by([&](Sink& out) { REQUIRE(org.policy(text).filter(rows, out) == count); });

    const auto key = loaded<SecretKey>(saved(org.key(text)));
    const auto plan = loaded<Plan>(saved(org.plan(text)));
    for (const std::size_t row : {first - 1, first / 2, first, 100 * tried + 50, records.size() - 1}) {
      const auto& [line, attributes] = records.at(row);
      const std::string file = org.encrypt(attributes, line);
      const bool admits = admitted.find("\n" + line + "\n") != std::string_view::npos;
      if (row < first) CHECK(admits == (row == first - 1));
      CHECK(org.policy(text).holds(attributes) == admits);
      if (admits) {
        const std::string small = org.eval(plan, file);
        CHECK(org.decrypt(key, file) == line);
        CHECK(org.decrypt(key, small) == line);
        CHECK(org.decrypt(key, small, {.trust_proxy = true}) == line);
      } else {
        CHECK(org.refusal(key, file) == Cause::denied);
        CHECK(failure_of([&] { org.eval(plan, file); }) == Cause::denied);
      }
    }
  }
  CHECK(tried >= 6);
}

TEST_CASE("payloads of edge sizes round-trip, plain, compressed and armored") {
  Authority org(bools(1));
  const SecretKey key = org.key("a0");
  const Plan plan = org.plan("a0");
  for (const std::size_t size : {0U, 65535U, 65536U, 65537U}) {
    const std::string plain = random_text(size);
    for (const bool fancy : {false, true}) {
      const std::string file = org.encrypt({"a0"}, plain, {.armor = fancy, .compress = fancy});
      CHECK(file.starts_with(fancy ? "-----BEGIN" : "{"));
      CHECK((org.decrypt(key, file) == plain));
      CHECK((org.decrypt(key, org.eval(plan, file, {.armor = !fancy})) == plain));
    }
  }
  const std::string dull(1000000, 'x');
  CHECK(org.encrypt({"a0"}, dull, {.compress = true}).size() < org.encrypt({"a0"}, "").size() + 1000);
}

TEST_CASE("two spellings of one function are one policy") {
  Authority org(staff());
  const std::string one = "urgent and clearance > 4 or urgent and department = legal";
  const std::string other = "not (not urgent or (clearance <= 4 and department != legal))";
  CHECK((saved(org.plan(one)) == saved(org.plan(other))));
  CHECK((saved(org.plan(one)) != saved(org.plan("urgent"))));

  const std::string file = org.encrypt({"urgent", "department=legal"}, "memo");
  const std::string small = org.eval(org.plan(one), file);
  const auto eval_once = [&](Source& in, Sink& out) {
    kpabe::eval(org.context, org.keys.public_key, org.policy(other), in, out);
  };
  CHECK((piped(file, eval_once) == small));
  CHECK(org.decrypt(org.key(other), small) == "memo");
  CHECK(org.refusal(org.key("urgent"), small) == Cause::denied);
  CHECK(failure_of([&] { org.eval(org.plan(one), small); }) == Cause::request);
}

TEST_CASE("a policy that always holds needs consent") {
  Authority org(staff());
  CHECK(failure_of([&] { org.key("clearance >= 0"); }) == Cause::request);
  const SecretKey key =
      kpabe::keygen(org.context, org.keys.secret_key, org.policy("clearance >= 0"), {.all = true});
  const std::string file = org.encrypt({"department=people"}, "memo");
  const std::string small = org.eval(loaded<Plan>(saved(org.plan("urgent or not urgent"))), file);
  CHECK(org.decrypt(loaded<SecretKey>(saved(key)), file) == "memo");
  CHECK(org.decrypt(key, small) == "memo");
  CHECK(org.decrypt(key, small, {.trust_proxy = true}) == "memo");
}

TEST_CASE("old keys, plans and ciphertexts keep working after an extension") {
  Authority org(staff());
  const KeyPair old = org.keys;
  const SecretKey old_key = org.key("department != legal");
  const Plan old_plan = org.plan("department != legal");
  const std::string old_file = org.encrypt({"department=people"}, "old");

  org.keys = kpabe::extend(loaded<SecretKey>(saved(old.secret_key)), staff(R"("legal", "people", "sales")"));
  CHECK(org.keys.public_key.fingerprint() != old.public_key.fingerprint());
  const std::string new_file = org.encrypt({"department=sales"}, "new");
  CHECK(org.decrypt(old_key, org.eval(old_plan, new_file)) == "new");
  CHECK(org.decrypt(org.key("department in (people, sales)"), old_file) == "old");
  CHECK(org.refusal(org.key("department = sales"), old_file) == Cause::denied);

  CHECK(failure_of([&] { kpabe::extend(old.secret_key, staff(R"("people", "legal")")); }) == Cause::request);
  CHECK(failure_of([&] { kpabe::keygen(org.context, old.secret_key, org.policy("urgent")); }) ==
        Cause::request);
}

TEST_CASE("files of another authority or of the wrong kind are named as such") {
  Authority org(bools(2));
  Authority other(bools(2));
  const SecretKey key = org.key("a0");
  const std::string file = other.encrypt({"a0"}, "memo");
  CHECK(org.refusal(key, file) == Cause::authority);
  CHECK(failure_of([&] { org.eval(org.plan("a0"), file); }) == Cause::authority);
  CHECK(failure_of([&] { inspected(file, {.public_key = org.keys.public_key}); }) == Cause::authority);

  const std::string public_key = saved(org.keys.public_key);
  CHECK(complaint_of([&] { loaded<SecretKey>(public_key); }) ==
        "this is a public key (kpabe), but a secret key is wanted");
  CHECK(failure_of([&] { loaded<PublicKey>(saved(key)); }) == Cause::request);
  CHECK(failure_of([&] { loaded<Plan>(file); }) == Cause::request);
  CHECK(failure_of([&] { kpabe::keygen(org.context, key, org.policy("a1")); }) == Cause::request);
  CHECK(org.refusal(key, public_key) == Cause::request);
  CHECK(other.refusal(other.keys.secret_key, file) == Cause::request);
}

TEST_CASE("a protected key asks once for its passphrase, and can be inspected without it") {
  Authority org(staff());
  const SecretBytes passphrase = {'p', 'w'};
  const std::string file = written_by([&](Sink& out) {
    org.key("urgent").save(out, {.armor = true, .passphrase = passphrase, .work_factor = 10});
  });
  int asked = 0;
  const auto open = [&](const SecretBytes& answer) {
    MemorySource in(bytes_of(file));
    return SecretKey::load(in, {.passphrase = [&] { return ++asked, answer; }});
  };
  CHECK(org.decrypt(open(passphrase), org.encrypt({"urgent", "department=legal"}, "memo")) == "memo");
  CHECK(asked == 1);
  CHECK(failure_of([&] { open({'n', 'o'}); }) == Cause::passphrase);
  CHECK(failure_of([&] { loaded<SecretKey>(file); }) == Cause::request);
  CHECK_THAT(inspected(file).text, Contains("protected: yes") && Contains("policy: urgent"));
}

TEST_CASE("ciphertexts and plans hold no names, and inspect finds them in the public key") {
  Authority org(staff());
  const std::string file = org.encrypt({"department=legal", "clearance=7"}, "memo");
  const Plan plan = org.plan("department = legal and clearance > 3");
  for (const std::string& nameless : {file, org.eval(plan, file), saved(plan)}) {
    const std::string report = inspected(nameless).json;
    CHECK_THAT(report, Contains("\"security_bits\"") && Contains(org.keys.public_key.fingerprint()));
    for (const char* name : {"department", "legal", "clearance"})
      CHECK((nameless + report).find(name) == std::string::npos);
  }
  CHECK_THAT(inspected(file, {.public_key = org.keys.public_key}).text,
             Contains("attributes:\n  department: legal\n  clearance: 7\n  urgent: no\n"));
  CHECK_THAT(explain(org.keys.public_key, org.policy("urgent")).text,
             Contains("nodes: 1\nlongest_path: 1\n"));
}

TEST_CASE("files stay within their sizes at 128 attributes") {
  Authority org(bools(128));
  const std::string file = org.encrypt({"a127"}, "");
  CHECK(file.size() < 3000000);
  CHECK(org.eval(org.plan("a127"), file).size() < 300000);
  CHECK(saved(org.keys.public_key).size() < 200000);
}

TEST_CASE("handles move between back ends, and outlive their context") {
  std::vector<std::string> log;
  std::map<std::string, std::uint64_t> progress;
  std::optional<Authority> slow;
  slow.emplace(
      bools(2),
      ContextOptions{.backend = BackendChoice::reference,
                     .progress = [&](const Progress& at) { progress[std::string(at.stage)] = at.done; },
                     .log = [&](LogLevel, std::string_view line) { log.emplace_back(line); }});
  const SecretKey key = slow->key("a1");
  const Plan plan = slow->plan("a1");
  const std::string file = slow->encrypt({"a1"}, "memo");
  const std::string small = slow->eval(plan, file);
  CHECK(slow->decrypt(key, small) == "memo");
  slow.reset();
  CHECK_THAT(log.at(0), Contains("reference"));
  CHECK(progress["encrypting"] == 4);

  Authority fast(bools(1), {.backend = BackendChoice::cpu, .threads = 2});
  CHECK((fast.eval(plan, file) == small));
  CHECK(fast.decrypt(key, file) == "memo");
}

}  // namespace latcrypt
