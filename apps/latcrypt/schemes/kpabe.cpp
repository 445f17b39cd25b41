#include "latcrypt/kpabe.hpp"

#include "options/attribute_flags.hpp"
#include "options/ledger_flags.hpp"
#include "scheme.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kAll{"--all", "", "Allow a policy that always holds: its key opens everything"};
constexpr Flag kTrustProxy{"--trust-proxy", "",
                           "For evaluated ciphertexts: skip the policy's share of the work.\n"
                           "The key stays safe. The message is protected only if the file\n"
                           "comes from an honest proxy over an authenticated channel.\n"
                           "Its attributes are then the proxy's word"};

constexpr std::string_view kSetupExamples = R"(
# Key-policy ABE, over three bools or over a typed schema.
latcrypt setup kpabe --attributes hr,legal,urgent -o office
echo '{"attributes": [{"name": "wind", "type": "number", "min": 0, "max": 25, "step": 0.1}]}' > wind.json
latcrypt setup kpabe --schema wind.json -o station
)";

constexpr std::string_view kKeygenExamples = R"(
# Key-policy ABE: the key holds a policy.
latcrypt setup kpabe --attributes hr,legal,urgent -o firm
latcrypt keygen -k firm.key --policy 'legal or hr and urgent' -o firm-ana.key
)";

constexpr std::string_view kEncryptExamples = R"(
# Key-policy ABE: the file carries attributes.
latcrypt setup kpabe --attributes hr,legal,urgent -o desk
echo 'The offer stands.' > offer.txt
latcrypt encrypt -p desk.pub -A legal -A urgent -o offer.lc offer.txt
latcrypt encrypt -p desk.pub -A hr --compress --output-dir sealed offer.txt desk.pub
)";

constexpr std::string_view kDecryptExamples = R"(
# Key-policy ABE: a key opens the files for which its policy holds.
latcrypt setup kpabe --attributes hr,legal,urgent -o team
latcrypt keygen -k team.key --policy 'legal or hr' -o team-ana.key
echo 'Noon suits me.' | latcrypt encrypt -p team.pub -A legal -o reply.lc
latcrypt decrypt -k team-ana.key reply.lc
)";

KeyPair setup(Session& session) {
  return kpabe::setup_scheme(session.context(), session.args().operands().front(), read_schema(session));
}

SecretKey keygen(Session& session, const SecretKey& master) {
  const Policy policy =
      read_policy(session, master.public_key().schema()).granting(session.args().values(kGrant));
  show_notes(policy);
  return issue(session, master, KeyRequest().policy(policy).all(session.args().has(kAll)));
}

Encryptor encryptor(Session& session, const PublicKey& key, const EncryptSettings& settings) {
  return [key, settings, attributes = session.args().values(kAttribute)](Context& context, Source& in,
                                                                         Sink& out) {
    kpabe::encrypt(context, key, attributes, settings, in, out);
  };
}

DecryptSettings decryptor(const Arguments& args) {
  return DecryptSettings().trust_proxy(args.has(kTrustProxy));
}

}  // namespace

std::vector<Scheme> key_policy_schemes() {
  std::vector<Scheme> all;
  for (const std::string& name : kpabe::schemes()) {
    // The schemes have the same flags, so one set of examples serves them all.
    const auto once = [&](std::string_view examples) { return all.empty() ? examples : ""; };
    all.push_back({.name = name,
                   .summary = kpabe::summary(name),
                   .setup = {{kSchema, kBools, kExtend, kLedger, kPublished, kPassphraseFile},
                             once(kSetupExamples),
                             setup},
                   .keygen = {{kPolicy, kPolicyFile, kAll, kGrant, kHolder, kLedger, kPublished},
                              once(kKeygenExamples),
                              keygen},
                   .encrypt = {{kAttribute}, once(kEncryptExamples), encryptor},
                   .decrypt = {{kTrustProxy}, once(kDecryptExamples), decryptor}});
  }
  return all;
}

}  // namespace latcrypt::cli
