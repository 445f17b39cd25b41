#include <catch2/catch.hpp>
#include <cerrno>
#include <latcrypt/latcrypt.hpp>
#include <string>
#include <type_traits>
#include <vector>

namespace latcrypt {
namespace {

using Strings = std::vector<std::string>;

const char* const kSchema = R"({"attributes": [
  {"name": "weather", "type": "enum", "values": ["rain", "snow"]}, {"name": "urgent", "type": "bool", "default": false}]})";

template <class Action>
DetailedError error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return DetailedError(error);
  }
  FAIL("nothing was thrown");
  return {Cause::system, "", Reason::other};
}

/// Fails as a disk does, with an error of the program's own.
class BrokenSource final : public Source {
 public:
  explicit BrokenSource(Cause cause) : cause_(cause) {}
  std::size_t read(ByteSpan /*buffer*/) override {
    throw DetailedError(cause_, "it broke", Reason::storage_limit, EIO).about("disk");
  }
  [[nodiscard]] std::string name() const override { return "broken"; }

 private:
  Cause cause_;
};

}  // namespace

TEST_CASE("a pair is a name and a value, whatever kind of text they are") {
  const std::string name = "weather";
  const std::string value = "snow";
  const Strings wanted{"weather=snow"};
  const Attributes literal = {{"weather", "snow"}};
  CHECK(Strings(literal) == wanted);
  CHECK(Strings(Attributes{{name, value}}) == wanted);
  CHECK(Strings(Attributes{{"weather", value.c_str()}}) == wanted);
  CHECK(Strings(Attributes{{name.c_str(), value.c_str()}}) == wanted);
  CHECK(Strings(Attributes{{std::string_view(name), "snow"}}) == wanted);
  const char* const both = "weather\0snow";
  CHECK(Strings(Attributes{{both, both + 8}}) == wanted);

  Attributes mixed{{"a", "b=c"}, "d=e", "f"};
  mixed.push_back({"g", "h"});
  mixed.emplace_back("i", "j");
  CHECK(Strings(mixed) == Strings{"a=b=c", "d=e", "f", "g=h", "i=j"});
  CHECK(error_of([] { const Attribute forged("urgent=true", "x"); }).cause() == Cause::request);
  STATIC_REQUIRE_FALSE(std::is_constructible_v<Attribute, decltype("wind"), int>);
}

TEST_CASE("functions take pairs, and decrypt takes settings") {
  Context context({.backend = BackendChoice::cpu});
  const Schema schema = Schema::parse(kSchema);
  const Policy policy = Policy::parse(schema, "weather = snow");
  CHECK(policy.holds({{"weather", "snow"}}));
  CHECK_FALSE(policy.holds({{"weather", "rain"}, "urgent"}));

  const KeyPair org = kpabe::setup(context, schema);
  MemorySource note(bytes_of("note"));
  MemorySink sealed;
  kpabe::encrypt(context, org.public_key, {{"weather", "snow"}}, note, sealed);
  MemorySource in(sealed.bytes());
  MemorySink plain;
  decrypt(context, kpabe::keygen(context, org.secret_key, policy), DecryptSettings().checked_only(), in,
          plain);
  CHECK(text_of(plain.bytes()) == "note");

  const Policy always = Policy::parse(schema, "urgent or not urgent");
  CHECK(error_of([&] { kpabe::keygen(context, org.secret_key, always); }).reason() ==
        Reason::policy_always_holds);
}

TEST_CASE("a copy of settings does not change with its original") {
  Context context({.backend = BackendChoice::cpu});
  const KeyPair ana = pre::setup(context, pre::ParameterSet::compact);
  const KeyPair bo = pre::setup(context, pre::ParameterSet::compact);
  MemorySource note(bytes_of("note"));
  MemorySink sealed;
  pre::encrypt(context, ana.public_key, note, sealed);
  MemorySource fresh(sealed.bytes());
  MemorySink passed_on;
  pre::reencrypt(context, pre::keygen(context, ana.secret_key, bo.public_key), fresh, passed_on);
  const auto open = [&](const DecryptSettings& settings) {
    MemorySource in(passed_on.bytes());
    MemorySink plain;
    decrypt(context, bo.secret_key, settings, in, plain);
    return std::string(text_of(plain.bytes()));
  };

  DecryptSettings settings;
  const DecryptSettings before = settings;
  settings.checked_only();
  CHECK(error_of([&] { open(settings); }).reason() == Reason::unchecked_ciphertext);
  CHECK(open(before) == "note");
  CHECK(open(settings.checked_only(false)) == "note");
}

TEST_CASE("load takes a temporary source, and its errors name the file") {
  const std::string path = LATCRYPT_SOURCE_DIR "/tests/frozen/ipfe/lab.pub";
  CHECK(PublicKey::load(FileSource(path)).scheme() == "ipfe");
  CHECK(Schema::load(MemorySource(bytes_of(kSchema))).json() == Schema::parse(kSchema).json());
  CHECK(error_of([&] { SecretKey::load(FileSource(path)); }).subject() == path);
  const DetailedError missing = error_of([&] { Plan::load(FileSource(path + ".missing")); });
  CHECK(missing.subject() == path + ".missing");
  CHECK(missing.system_code() == ENOENT);
  CHECK(missing.reason() == Reason::other);
}

TEST_CASE("an error keeps its reason and its errno through the library") {
  const Cause cause = GENERATE(Cause::system, Cause::damaged);
  const Schema schema = Schema::parse(kSchema);
  BrokenSource in(cause);
  MemorySink out;
  for (const DetailedError& error :
       {error_of([&] { PublicKey::load(in); }), error_of([&] { inspect(in); }),
        error_of([&] { Schema::load(in); }), error_of([&] { Policy::load(schema, in); }),
        error_of([&] { Policy::parse(schema, "urgent").filter(in, out); })}) {
    CAPTURE(error.what());
    CHECK(error.cause() == cause);
    CHECK(error.reason() == Reason::storage_limit);
    CHECK(error.system_code() == EIO);
    // A fault in the content is about the file that was being read.
    CHECK(error.subject() == (cause == Cause::system ? "disk" : "broken"));
  }
}

TEST_CASE("a warning goes to on_warning if there is a handler, and else to the log") {
  Strings logged;
  Strings handled;
  Context context({.log = [&](LogLevel level, std::string_view line) {
    if (level == LogLevel::warning) logged.emplace_back(line);
  }});
  const auto filter_without_column = [&] {
    MemorySource table(bytes_of("weather\nsnow\n"));
    MemorySink rows;
    Policy::parse(Schema::parse(kSchema), "not urgent").filter(context, table, rows);
  };
  filter_without_column();
  context.on_warning([&](const Error& warning) { handled.emplace_back(warning.what()); });
  filter_without_column();
  REQUIRE(logged.size() == 1);
  CHECK_THAT(logged[0], Catch::Contains("urgent"));
  CHECK(handled == logged);
}

}  // namespace latcrypt
