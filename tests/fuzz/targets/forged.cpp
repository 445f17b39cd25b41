// Every scheme's files, past their checksums. An input's first byte picks a frozen file, and the rest is a
// recipe. The forgery is inspected, then used as the original would be.

#include <map>

#include "fuzz/targets/forger.hpp"
#include "fuzz/targets/target.hpp"

namespace latcrypt::fuzz {
namespace {

constexpr std::string_view kFrozenText = "Frozen for every later release.\n";

struct Specimen {
  std::string path;
  /// The public key that inspect is given, or nothing.
  std::string public_key;
  std::function<void(const std::string& file)> use;
};

const std::string& frozen(const std::string& path) { return test_file("frozen/" + path); }

template <class Handle>
const Handle& frozen_handle(const std::string& path) {
  // Keys keep their back end alive, so they may outlive the context.
  static std::map<std::string, Handle> handles;
  if (!handles.contains(path)) handles.emplace(path, load<Handle>(frozen(path)));
  return handles.at(path);
}

std::string opened(const SecretKey& key, const std::string& file) {
  return test::piped(file, [&](Source& in, Sink& out) { decrypt(context(), key, in, out); });
}

void open_frozen_text(const SecretKey& key, const std::string& file) {
  ensure(opened(key, file) == kFrozenText, "a ciphertext opens to its own plaintext or not at all");
}

void classify(const SecretKey& key, const std::string& file) {
  test::piped(file, [&](Source& in, Sink& out) { ipfe::classify(context(), key, in, out); });
}

void pass_on(const SecretKey& key, const std::string& file) {
  test::piped(file, [&](Source& in, Sink& out) { pre::reencrypt(context(), key, in, out); });
}

void open_polynomials(const SecretKey& key, const std::string& file) {
  MemorySource in(bytes_of(file));
  pre::decrypt(context(), key, pre::Polynomials::load(context(), in));
}

void evaluate(const Plan& plan, const std::string& file) {
  test::piped(file, [&](Source& in, Sink& out) { kpabe::eval(context(), plan, in, out); });
}

void verify(const PublicKey& key, const std::string& signature) {
  MemorySource message(bytes_of(kFrozenText));
  MemorySource in(bytes_of(signature));
  gpv::verify(context(), key, message, in);
}

// A key's check of the floating-point arithmetic cannot tell a forger's change from the machine's.
void issue_identity(const SecretKey& master) {
  try {
    ibe::keygen(context(), master, "ana");
  } catch (const Error& error) {
    if (!std::string_view(error.what()).starts_with("floating-point")) throw;
    throw Error(Cause::damaged, error.what());
  }
}

using Verb = void (*)(const SecretKey&, const std::string&);

// A key and a file that it takes: each is forged in turn.
void add_pair(std::vector<Specimen>& all, const std::string& key, const std::string& input, Verb verb,
              const std::string& public_key = "") {
  all.push_back({key, "", [=](const std::string& file) { verb(load<SecretKey>(file), frozen(input)); }});
  all.push_back(
      {input, public_key, [=](const std::string& file) { verb(frozen_handle<SecretKey>(key), file); }});
}

template <class Encrypt>
Specimen encrypting(const std::string& path, const Encrypt& encrypt) {
  return {path, "", [=](const std::string& file) {
            test::piped("1,2\n", [&](Source& in, Sink& out) { encrypt(load<PublicKey>(file), in, out); });
          }};
}

template <class Use>
Specimen issuing(const std::string& path, const Use& use) {
  return {path, "", [=](const std::string& file) { use(load<SecretKey>(file)); }};
}

std::vector<Specimen> specimens() {
  using Key = const PublicKey&;
  std::vector<Specimen> all{
      encrypting("kpabe/org.pub", [](Key key, Source& in,
                                     Sink& out) { kpabe::encrypt(context(), key, {"team=hr"}, in, out); }),
      encrypting("cpabe/org.pub",
                 [](Key key, Source& in, Sink& out) {
                   cpabe::encrypt(context(), key, Policy::parse(key.schema(), "level = 1"), in, out);
                 }),
      encrypting("ibe/org.pub",
                 [](Key key, Source& in, Sink& out) { ibe::encrypt(context(), key, {"ana"}, in, out); }),
      encrypting("pre/compact.pub",
                 [](Key key, Source& in, Sink& out) { pre::encrypt(context(), key, in, out); }),
      encrypting("ipfe/lab.pub",
                 [](Key key, Source& in, Sink& out) { ipfe::encrypt(context(), key, in, out); }),
      issuing("cpabe/master.key", [](const SecretKey& key) { cpabe::keygen(context(), key, {"level=2"}); }),
      issuing("ibe/master.key", issue_identity),
      issuing("ipfe/master.key",
              [](const SecretKey& key) {
                MemorySource vectors(bytes_of("1,1\n"));
                ipfe::keygen(context(), key, vectors);
              }),
      issuing("gpv/me.key",
              [](const SecretKey& key) {
                test::piped("", [&](Source& in, Sink& out) { gpv::sign(context(), key, in, out); });
              }),
      {"gpv/me.pub", "",
       [](const std::string& file) { verify(load<PublicKey>(file), frozen("gpv/memo.sig")); }},
      {"gpv/memo.sig", "gpv/me.pub",
       [](const std::string& file) { verify(frozen_handle<PublicKey>("gpv/me.pub"), file); }},
      {"kpabe/policy.plan", "",
       [](const std::string& file) { evaluate(load<Plan>(file), frozen("kpabe/whole.lc")); }},
      {"kpabe/whole.lc", "kpabe/org.pub", [](const std::string& file) {
         evaluate(frozen_handle<Plan>("kpabe/policy.plan"), file);
         open_frozen_text(frozen_handle<SecretKey>("kpabe/user.key"), file);
       }}};
  add_pair(all, "kpabe/user.key", "kpabe/evaluated.lc", open_frozen_text, "kpabe/org.pub");
  add_pair(all, "cpabe/user.key", "cpabe/memo.lc", open_frozen_text, "cpabe/org.pub");
  add_pair(all, "ibe/user.key", "ibe/memo.lc", open_frozen_text, "ibe/org.pub");
  add_pair(all, "pre/compact.key", "pre/compact.lc", open_frozen_text, "pre/compact.pub");
  add_pair(all, "pre/gsw.key", "pre/gsw.lc", open_frozen_text);
  add_pair(all, "pre/compact.key", "pre/compact.polynomials", open_polynomials);
  add_pair(all, "pre/gsw.key", "pre/gsw.polynomials", open_polynomials);
  add_pair(all, "pre/compact.rekey", "pre/compact-fresh.lc", pass_on);
  add_pair(all, "ipfe/vectors.key", "ipfe/rows.lc",
           [](const SecretKey& key, const std::string& file) { opened(key, file); });
  add_pair(all, "pre/compact.key", "pre-checked/compact.lc", open_frozen_text);
  add_pair(all, "ipfe/linear.key", "ipfe/rows.lc", classify);
  add_pair(all, "ipfe/rbf.key", "ipfe/rows.lc", classify);
  add_pair(all, "compact/64-user.key", "compact/64-evaluated.lc", open_frozen_text, "compact/64.pub");
  all.push_back(encrypting("compact/64.pub", [](Key key, Source& in, Sink& out) {
    kpabe::encrypt(context(), key, {"project=x", "labels=y"}, in, out);
  }));
  all.push_back({"compact/64.plan", "",
                 [](const std::string& file) { evaluate(load<Plan>(file), frozen("compact/64.lc")); }});
  all.push_back({"compact/64.lc", "compact/64.pub", [](const std::string& file) {
                   evaluate(frozen_handle<Plan>("compact/64.plan"), file);
                   open_frozen_text(frozen_handle<SecretKey>("compact/64-user.key"), file);
                 }});
  return all;
}

struct Original {
  Specimen specimen;
  test::Parts parts;
};

const std::vector<Original>& originals() {
  static const std::vector<Original> all = [] {
    std::vector<Original> made;
    for (const Specimen& specimen : specimens())
      made.push_back({specimen, test::Parts(frozen(specimen.path))});
    return made;
  }();
  return all;
}

Inputs forged_seeds() {
  Inputs seeds;
  for (const Original& original : originals())
    seeds.push_back(static_cast<char>(seeds.size()) + recipe_of(original.parts));
  return seeds;
}

void run_forged(std::string_view input) {
  const Original& original = originals()[take_byte(input) % originals().size()];
  const std::string file = forge(original.parts, input);
  InspectOptions options;
  if (const std::string& key = original.specimen.public_key; !key.empty() && input.size() % 2 == 0)
    options.public_key = frozen_handle<PublicKey>(key);
  succeeds([&] {
    MemorySource in(bytes_of(file));
    const std::string report = test::replaced(inspect(in, options).text, "\n", "");
    ensure(printable(report) == report, "a report is safe on a terminal");
  });
  original.specimen.use(file);
}

}  // namespace

Target forged_target() { return {"forged", forged_seeds, run_forged}; }

}  // namespace latcrypt::fuzz
