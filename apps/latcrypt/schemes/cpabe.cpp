#include "latcrypt/cpabe.hpp"

#include "options/attribute_flags.hpp"
#include "options/ledger_flags.hpp"
#include "scheme.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

constexpr std::string_view kSetupExamples = R"(
# Ciphertext-policy ABE takes the same schemas.
latcrypt setup cpabe --attributes doctor,nurse,on-call -o clinic
)";

constexpr std::string_view kKeygenExamples = R"(
# Ciphertext-policy ABE: the key holds attributes.
latcrypt setup cpabe --attributes doctor,nurse,on-call -o ward
latcrypt keygen -k ward.key -A nurse -A on-call -o ward-ana.key
)";

constexpr std::string_view kEncryptExamples = R"(
# Ciphertext-policy ABE: the file carries a policy.
latcrypt setup cpabe --attributes doctor,nurse,on-call -o charts
echo 'Bed 4 is free.' | latcrypt encrypt -p charts.pub --policy 'doctor or nurse and on-call' -o bed.lc
)";

KeyPair setup(Session& session) { return cpabe::setup(session.context(), read_schema(session)); }

SecretKey keygen(Session& session, const SecretKey& master) {
  return issue(session, master, KeyRequest().attributes(session.args().values(kAttribute)));
}

Encryptor encryptor(Session& session, const PublicKey& key, const EncryptSettings& settings) {
  const Policy policy = read_policy(session, key.schema());
  if (policy.always_holds())
    console::warning("the policy always holds, so every key of this authority opens the file");
  return [key, settings, policy](Context& context, Source& in, Sink& out) {
    cpabe::encrypt(context, key, policy, settings, in, out);
  };
}

}  // namespace

Scheme cpabe_scheme() {
  return {.name = "cpabe",
          .summary = "Ciphertext-policy ABE: a policy on the data, attributes in the key",
          .setup = {{kSchema, kBools, kExtend, kLedger, kPassphraseFile}, kSetupExamples, setup},
          .keygen = {{kAttribute, kHolder, kLedger}, kKeygenExamples, keygen},
          .encrypt = {{kPolicy, kPolicyFile}, kEncryptExamples, encryptor},
          .decrypt = {.run = plain_decryptor}};
}

}  // namespace latcrypt::cli
