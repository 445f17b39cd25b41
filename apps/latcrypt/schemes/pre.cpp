#include "latcrypt/pre.hpp"

#include "scheme.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kParams{"--params", "flooded|compact",
                       "The default is flooded; compact is smaller and faster, but does\n"
                       "not hide a delegator's key from the recipient"};
constexpr Flag kTo{"--to", "FILE", "The recipient's public key. The result is for the proxy alone"};

constexpr std::string_view kBvSetupExamples = R"(
# Proxy re-encryption: each party makes a pair of its own.
latcrypt setup pre-bv -o ana
latcrypt setup pre-bv --params compact -o sensor
)";

constexpr std::string_view kGswSetupExamples = R"(
# The same, with ciphertexts that the library can add and multiply.
latcrypt setup pre-gsw -o tally
)";

constexpr std::string_view kKeygenExamples = R"(
# Proxy re-encryption: a key with which a proxy turns Ana's files into Bo's.
latcrypt setup pre-bv -o ana
latcrypt setup pre-bv -o bo
latcrypt keygen -k ana.key --to bo.pub -o ana-bo.rekey
)";

constexpr std::string_view kEncryptExamples = R"(
# Proxy re-encryption: the file is for the key's owner, who can have it passed on.
latcrypt setup pre-bv -o archive
echo 'Minutes of the meeting.' | latcrypt encrypt -p archive.pub -o minutes.lc
)";

KeyPair setup_bv(Session& session) {
  const std::string set = session.args().value_or(kParams, "flooded");
  if (set != "flooded" && set != "compact") refuse("--params takes flooded or compact, not '" + set + "'");
  return pre::setup(session.context(),
                    set == "compact" ? pre::ParameterSet::compact : pre::ParameterSet::flooded);
}

KeyPair setup_gsw(Session& session) { return pre::setup(session.context(), pre::ParameterSet::gsw); }

SecretKey keygen(Session& session, const SecretKey& delegator) {
  return pre::keygen(session.context(), delegator, session.public_key(kTo));
}

Encryptor encryptor(Session& /*session*/, const PublicKey& key, const EncryptSettings& settings) {
  return [key, settings](Context& context, Source& in, Sink& out) {
    pre::encrypt(context, key, settings, in, out);
  };
}

}  // namespace

Scheme pre_bv_scheme() {
  return {.name = "pre-bv",
          .summary = "Proxy re-encryption: a server passes files on without reading them",
          .setup = {{kParams}, kBvSetupExamples, setup_bv},
          .keygen = {{kTo}, kKeygenExamples, keygen},
          .encrypt = {{}, kEncryptExamples, encryptor},
          .decrypt = {{}, {}, plain_decryptor}};
}

Scheme pre_gsw_scheme() {
  return {.name = "pre-gsw",
          .summary = "Proxy re-encryption of Ring-GSW ciphertexts, which add and multiply",
          .setup = {{}, kGswSetupExamples, setup_gsw},
          .keygen = {{kTo}, {}, keygen},
          .encrypt = {{}, {}, encryptor},
          .decrypt = {{}, {}, plain_decryptor}};
}

}  // namespace latcrypt::cli
