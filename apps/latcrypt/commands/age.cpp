#include <array>
#include <filesystem>

#include "age/address.hpp"
#include "age/facts.hpp"
#include "age/wrapping.hpp"
#include "files/output.hpp"
#include "files/paths.hpp"
#include "options/attribute_flags.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kReader{"--id", "IDENTITY", "For an ibe key: who may open the files. Repeats", true};
constexpr Flag kAllowClassic{"--allow-classic", "",
                             "Let a file also have age's X25519 or SSH recipients.\n"
                             "It is then no longer safe from a quantum computer"};

constexpr const char* kDetails = R"(
With -p it prints a recipient, and with -k an identity. Neither holds a secret: each names its key's file, which
age-plugin-latcrypt reads at every use. On another machine, set LATCRYPT_KEYS to a folder that has the keys.
)";

constexpr const char* kExamples = R"(
latcrypt setup kpabe-compact --attributes hr,legal -o org
latcrypt keygen -k org.key --policy hr -o ana.key
latcrypt age -p org.pub -A hr > hr.recipient
latcrypt age -k ana.key > ana.identity
echo 'Salaries rise.' | age -R hr.recipient -o pay.age
age -d -i ana.identity pay.age
)";

// Links stay as they are, so that one can be pointed at a newer public key.
std::string lasting_path(const Arguments& args, const Flag& flag) {
  const std::string& given = args.value(flag);
  if (given == kStandardStream || is_stream(given) || given.starts_with("/dev/fd/") ||
      given.starts_with("/proc/") || given == "/dev/stdin")
    args.misused("age reads the key at each use, so " + flag.name() + " needs a file that stays");
  std::error_code ignored;
  const std::filesystem::path path = std::filesystem::absolute(given, ignored);
  return equivalent(path, path.lexically_normal(), ignored) ? path.lexically_normal() : path;
}

age::Facts facts_of(Session& session, const Flag& flag, std::string_view kind, const std::string& wanted) {
  age::Facts facts = age::Facts::of(session.open(flag));
  const std::string& path = session.args().value(flag);
  if (!age::is_served(facts.scheme)) {
    throw file_error(
        Cause::request, path,
        "age works with the keys of kpabe, kpabe-compact, cpabe and ibe, not of " + facts.scheme);
  }
  if (facts.kind != kind)
    throw file_error(Cause::request, path,
                     "is a " + facts.kind + ", and " + flag.name() + " takes " + wanted);
  return facts;
}

void refuse_flags(const Arguments& args, std::initializer_list<Flag> flags, const std::string& subject) {
  for (const Flag& flag : flags)
    if (args.has(flag)) args.misused(flag.name() + " does not go with " + subject);
}

std::vector<std::string> terms_for(Session& session, const PublicKey& key) {
  const Arguments& args = session.args();
  const std::string subject = "a key of " + key.scheme();
  if (key.scheme() == "cpabe") {
    refuse_flags(args, {kAttribute, kReader}, subject);
    const Policy policy = read_policy(session, key.schema());
    if (policy.always_holds())
      console::warning("the policy always holds, so every key of this authority opens the files");
    return {policy.text()};
  }
  if (key.scheme() == "ibe") {
    refuse_flags(args, {kAttribute, kPolicy, kPolicyFile}, subject);
    if (!args.has(kReader)) args.misused("age needs --id for an ibe key");
    return args.values(kReader);
  }
  refuse_flags(args, {kReader, kPolicy, kPolicyFile}, subject);
  if (!args.has(kAttribute))
    console::warning("this recipient gives its files no attributes but the schema's defaults; -A sets them");
  return args.values(kAttribute);
}

std::string recipient(Session& session) {
  const std::string path = lasting_path(session.args(), kPublicKey);
  const age::Facts facts = facts_of(session, kPublicKey, "public-key", "a public key");
  const PublicKey key = session.public_key();
  const std::vector<std::string> terms = terms_for(session, key);
  // A trial finds a wrong attribute now, and not when age first uses the recipient.
  const age::Stanza trial =
      age::wrap(session.context(), key, terms, std::array<std::uint8_t, age::kFileKeyBytes>{});
  console::status("this recipient adds " + std::to_string(trial.body.size() * 65 / 48 / 1000) +
                  " kB to a file");
  return age::recipient_text(
      {{facts.authority, path}, facts.revision, session.args().has(kAllowClassic), terms});
}

std::string identity(Session& session) {
  refuse_flags(session.args(), {kAttribute, kPolicy, kPolicyFile, kReader, kAllowClassic}, kKey.name());
  const std::string path = lasting_path(session.args(), kKey);
  return age::identity_text(
      {facts_of(session, kKey, "user-key", "a key that keygen has issued").authority, path});
}

void run(Session& session) {
  const bool is_identity = session.args().exactly_one({kPublicKey, kKey}) == kKey;
  const std::string text = is_identity ? identity(session) : recipient(session);
  Output out(session, Content::plain);
  out.write(bytes_of(text + "\n"));
  out.commit();
}

}  // namespace

Command age_command() {
  return {.name = "age",
          .summary = "Print a recipient or an identity for age, rage and SOPS",
          .details = kDetails,
          .flags = {kPublicKey.with_help("Print a recipient for this public key"),
                    kAttribute.with_help("For a key-policy key: an attribute of the files. Repeats"),
                    kPolicy.with_help("For a cpabe key: the files' policy"), kPolicyFile, kReader,
                    kAllowClassic, kKey.with_help("Print an identity for this user's key"), kOutput},
          .examples = kExamples,
          .run = run};
}

}  // namespace latcrypt::cli
