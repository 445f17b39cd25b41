#include "age/address.hpp"
#include "age/encodings.hpp"
#include "age/wrapping.hpp"
#include "fuzz/targets/target.hpp"

namespace latcrypt::fuzz {
namespace {

namespace age = cli::age;

// The first byte chooses the parser. The bytes of a string get their checksum here, as no mutation would keep
// it.
enum AgeInput : char {
  kRecipientBytes,
  kIdentityBytes,
  kAddressText,
  kConversation,
  kStanzaBody,
  kAgeInputs
};

std::string first_line_of(const std::string& path) {
  return test_file(path).substr(0, test_file(path).find('\n'));
}

const std::string& frozen_stanza_body() {
  static const std::string body = [] {
    const std::string& file = test_file("frozen/age/memo.age");
    MemorySource in(bytes_of(file).subspan(file.find("->")));
    MemorySink out;
    return std::string(text_of(age::Client(in, out).receive().body));
  }();
  return body;
}

Inputs age_seeds() {
  const std::string recipient = first_line_of("frozen/age/ana.recipient");
  const std::string identity = first_line_of("frozen/age/ana.identity");
  return {char{kRecipientBytes} + std::string(text_of(*age::from_bech32(age::kRecipientPrefix, recipient))),
          char{kIdentityBytes} + std::string(text_of(*age::from_bech32(age::kIdentityPrefix, identity))),
          char{kAddressText} + recipient,
          char{kConversation} + ("-> add-identity " + identity + "\n\n-> recipient-stanza 0 x y\n" +
                                 std::string(64, 'A') + "\n+/9z\n-> ok\nYQ\n-> done\n\n"),
          std::string(1, kStanzaBody)};
}

void run_conversation(std::string_view input) {
  Trickle in(input);
  const std::string echo = test::written_by([&](Sink& out) {
    age::Client client(in, out);
    for (bool is_done = false; !is_done;) {
      const age::Stanza stanza = client.receive();
      client.send(stanza);
      is_done = stanza.words.front() == "done";
    }
  });
  ensure(input.starts_with(echo), "a message has one spelling");
}

// A stanza is longer than the fuzzer's inputs, so they are added, by exclusive or, to the start of a good
// one.
void run_stanza(std::string_view changes) {
  static const SecretKey key = load<SecretKey>(test_file("frozen/ibe/user.key"));
  const std::string& good = frozen_stanza_body();
  age::Stanza stanza{{std::string(age::kStanzaType)}, {good.begin(), good.end()}};
  static const SecretBytes file_key = age::unwrap(context(), key, stanza);
  for (std::size_t i = 0; i < std::min(changes.size(), good.size()); ++i)
    stanza.body[i] ^= bytes_of(changes)[i];
  if (age::authority_of(stanza))
    ensure(age::unwrap(context(), key, stanza) == file_key, "a stanza gives its own file key, or none");
}

void run_age(std::string_view input) {
  const unsigned parser = take_byte(input) % kAgeInputs;
  if (parser == kConversation) return run_conversation(input);
  if (parser == kStanzaBody) return run_stanza(input);
  if (parser == kIdentityBytes) {
    const std::string text =
        age::identity_text(age::parse_identity(age::to_bech32(age::kIdentityPrefix, bytes_of(input))));
    return ensure(text_of(age::from_bech32(age::kIdentityPrefix, text).value()) == input,
                  "an identity has one spelling");
  }
  std::string text =
      parser == kAddressText ? std::string(input) : age::to_bech32(age::kRecipientPrefix, bytes_of(input));
  const std::string again = age::recipient_text(age::parse_recipient(text));
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  ensure(again == text, "a recipient has one spelling, but for its case");
}

}  // namespace

Target age_target() { return {"age", age_seeds, run_age}; }

}  // namespace latcrypt::fuzz
