// Signed payloads, as a reader who knows a file's keys can write them. An input's first byte picks the
// scheme, and the rest is the payload before its encryption. A sealed table is taken whole.

#include "core/policy.hpp"
#include "core/reading.hpp"
#include "core/scheme.hpp"
#include "core/signed_payload.hpp"
#include "fuzz/targets/target.hpp"

namespace latcrypt::fuzz {
namespace {

constexpr std::string_view kSignedText = "Pay Bo 40 euros.";

struct SignedFixture {
  template <class Handle>
  static Handle stored(const std::string& path) {
    return load<Handle>(test_file("frozen/" + path));
  }

  static api::ForAttributes attributes() {
    const Schema schema = stored<PublicKey>("signed/org.pub").schema();
    const std::vector<std::string> given{"team=hr", "tags=tax", "temp=2", "day=2026-02-01", "labels=q3"};
    return {schema, policy::read_record(schema.state().schema, given)};
  }

  SecretKey signer = stored<SecretKey>("gpv/me.key");
  SecretKey reader = stored<SecretKey>("signed/user.key");
  std::vector<api::Audience> audiences{attributes(),
                                       api::ForClauses{stored<PublicKey>("cpabe/org.pub").schema(), {1, 2}},
                                       api::ForIdentities{{"ana", "bo"}}, api::ForOwner{true}};
};

const SignedFixture& signed_fixture() {
  static const SignedFixture fixture;
  return fixture;
}

file::Value header_under(std::uint64_t authority) {
  return file::Value::object({{"authority", Digest(test::seed(authority).bytes)}, {"compression", "none"}});
}

Inputs signed_seeds() {
  Inputs seeds;
  for (const api::Audience& audience : signed_fixture().audiences) {
    const SecretKey& signer = signed_fixture().signer;
    MemorySource text(bytes_of(kSignedText));
    const auto statement = api::Statement::about(header_under(1), audience, signer.state().label.fingerprint);
    api::SigningSource payload(context().engine(), signer, statement, text);
    seeds.push_back(static_cast<char>(seeds.size()) + api::read_text(payload, SIZE_MAX));
  }
  seeds.push_back(static_cast<char>(seeds.size()) + test_file("frozen/signed/table.lc"));
  return seeds;
}

std::string content_of(std::string_view payload, const api::TrustedSigners& signers,
                       const file::Value& header, const api::Audience& audience) {
  MemorySource in(bytes_of(payload));
  api::SignedContent content(context().engine(), signers, header, audience, in);
  return api::read_text(content, SIZE_MAX);
}

void run_signed(std::string_view input) {
  const SignedFixture& fixture = signed_fixture();
  const std::size_t choice = take_byte(input) % (fixture.audiences.size() + 1);
  const std::vector signers{fixture.signer.public_key()};
  if (choice == fixture.audiences.size()) {
    const auto rows_of = [&](std::string_view file) {
      return test::piped(file, [&](Source& in, Sink& out) {
        decrypt(context(), fixture.reader, DecryptSettings().from(signers), in, out);
      });
    };
    static const std::string rows = rows_of(test_file("frozen/signed/table.lc"));
    return ensure(rows_of(input) == rows, "a table opens to the rows that were signed, or not at all");
  }
  const api::Audience& audience = fixture.audiences[choice];
  succeeds([&] { content_of(input, {}, header_under(1), audience); });
  // Under another authority, more of the statement is read.
  const std::string content =
      content_of(input, api::TrustedSigners(signers), header_under(1 + input.size() % 2), audience);
  ensure(content == kSignedText, "only what was signed is released");
}

}  // namespace

Target signed_target() { return {"signed", signed_seeds, run_signed}; }

}  // namespace latcrypt::fuzz
