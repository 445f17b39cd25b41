#include "latcrypt/kpabe.hpp"

#include "options/attribute_flags.hpp"
#include "scheme.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kAll{"--all", "", "Allow a policy that always holds: its key opens everything"};
constexpr Flag kTrustProxy{"--trust-proxy", "",
                           "For evaluated ciphertexts: skip the policy's share of the work.\n"
                           "The key stays safe. The message is protected only if the file\n"
                           "comes from an honest proxy over an authenticated channel"};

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
  const Schema schema = read_schema(session);
  if (session.args().has(kExtend)) return kpabe::extend(session.secret_key(kExtend), schema);
  return kpabe::setup(session.context(), schema);
}

SecretKey keygen(Session& session, const SecretKey& master) {
  const Policy policy = read_policy(session, master.public_key().schema());
  show_notes(policy);
  return kpabe::keygen(session.context(), master, policy, {.all = session.args().has(kAll)});
}

Transform encryptor(Session& session, const PublicKey& key, const EncryptOptions& options) {
  return [&session, key, options, attributes = session.args().values(kAttribute)](Source& in, Sink& out) {
    kpabe::encrypt(session.context(), key, attributes, in, out, options);
  };
}

Transform decryptor(Session& session, const SecretKey& key) {
  return [&session, key](Source& in, Sink& out) {
    decrypt(session.context(), key, in, out, {.trust_proxy = session.args().has(kTrustProxy)});
  };
}

}  // namespace

Scheme kpabe_scheme() {
  return {.name = "kpabe",
          .summary = "Key-policy ABE: attributes on the data, a policy in the key",
          .setup = {{kSchema, kBools, kExtend, kPassphraseFile}, kSetupExamples, setup},
          .keygen = {{kPolicy, kPolicyFile, kAll}, kKeygenExamples, keygen},
          .encrypt = {{kAttribute}, kEncryptExamples, encryptor},
          .decrypt = {{kTrustProxy}, kDecryptExamples, decryptor}};
}

}  // namespace latcrypt::cli
