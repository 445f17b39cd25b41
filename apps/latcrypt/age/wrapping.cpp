#include "age/wrapping.hpp"

#include "age/facts.hpp"
#include "latcrypt/cpabe.hpp"
#include "latcrypt/ibe.hpp"
#include "latcrypt/kpabe.hpp"

namespace latcrypt::cli::age {
namespace {

/// It keeps an ordinary ciphertext from passing for a stanza, in which its plaintext could be guessed at.
constexpr std::string_view kPurpose = "latcrypt age file key\n";
constexpr std::string_view kContainerStart = R"({"format":)";

Error no_file_key() { return {Cause::damaged, "a latcrypt stanza holds no file key"}; }

/// Collects bytes up to a limit, past which it throws the error that it was given.
class BoundedSink final : public Sink {
 public:
  // NOLINTNEXTLINE(bugprone-throw-keyword-missing): write() throws it.
  BoundedSink(std::size_t limit, Error excess) : limit_(limit), excess_(std::move(excess)) {}

  void write(ByteView part) override {
    if (part.size() > limit_ - bytes.size()) throw Error(excess_);
    bytes.insert(bytes.end(), part.begin(), part.end());
  }

  SecretBytes bytes;

 private:
  std::size_t limit_;
  Error excess_;
};

}  // namespace

Stanza wrap(Context& context, const PublicKey& key, const std::vector<std::string>& terms,
            ByteView file_key) {
  if (file_key.size() != kFileKeyBytes) throw Error(Cause::request, "a file key has 16 bytes");
  SecretBytes plaintext(kPurpose.begin(), kPurpose.end());
  plaintext.insert(plaintext.end(), file_key.begin(), file_key.end());
  MemorySource in(plaintext);
  BoundedSink out(kLongestBody, {Cause::request, "the stanza would add over 64 MiB to the header of a file"});
  if (key.scheme() == "cpabe") {
    if (terms.size() != 1) throw Error(Cause::request, "a cpabe recipient has one policy");
    cpabe::encrypt(context, key, Policy::parse(key.schema(), terms.front()), in, out);
  } else if (key.scheme() == "ibe") {
    ibe::encrypt(context, key, terms, in, out);
  } else {
    kpabe::encrypt(context, key, terms, in, out);
  }
  return {{std::string(kStanzaType)}, std::move(out.bytes)};
}

std::optional<std::string> authority_of(const Stanza& stanza) {
  if (stanza.words.size() != 1 || !text_of(stanza.body).starts_with(kContainerStart)) throw no_file_key();
  try {
    const Facts facts = Facts::of(MemorySource(stanza.body));
    if (facts.kind != "ciphertext") throw no_file_key();
    if (is_served(facts.scheme)) return facts.authority;
  } catch (const Error& error) {
    if (error.cause() != Cause::request) throw;
  }
  return std::nullopt;
}

SecretBytes unwrap(Context& context, const SecretKey& key, const Stanza& stanza) {
  MemorySource in(stanza.body);
  const std::size_t size = kPurpose.size() + kFileKeyBytes;
  BoundedSink out(size, no_file_key());
  decrypt(context, key, DecryptSettings(), in, out);
  if (out.bytes.size() != size || !text_of(out.bytes).starts_with(kPurpose)) throw no_file_key();
  return {out.bytes.begin() + kPurpose.size(), out.bytes.end()};
}

}  // namespace latcrypt::cli::age
