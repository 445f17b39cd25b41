#include "pubsub/wire/endorsement.hpp"

#include "core/batch_statement.hpp"
#include "core/scheme.hpp"
#include "latcrypt/gpv.hpp"

namespace latcrypt::pubsub {

void expect_signer(const SecretKey& key) { key.state().expect("gpv", api::Kind::secret_key); }
void expect_signer(const PublicKey& key) { key.state().expect("gpv", api::Kind::public_key); }

Bytes endorse(Context& context, const SecretKey& key, ByteView statement) {
  return api::sign_batch_statement(context, key, statement);
}

std::string endorser(Context& context, const std::vector<PublicKey>& keys, ByteView statement,
                     ByteView endorsement) {
  if (endorsement.empty()) throw Error(Cause::denied, "its publisher did not sign it with a GPV key");
  for (const PublicKey& key : keys) {
    MemorySource message(statement);
    MemorySource signature(endorsement);
    try {
      gpv::verify(context, key, message, signature);
      return key.fingerprint();
    } catch (const Error& error) {
      if (error.cause() != Cause::denied) throw;
    }
  }
  throw Error(Cause::denied, "its publisher is not one of those accepted");
}

}  // namespace latcrypt::pubsub
