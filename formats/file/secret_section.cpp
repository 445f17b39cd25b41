#include "file/secret_section.hpp"

#include <openssl/evp.h>

#include "base/openssl.hpp"
#include "file/gcm.hpp"
#include "file/header.hpp"

namespace latcrypt::file {
namespace {

constexpr std::string_view kSection = "secret";
constexpr std::size_t kSaltSize = 16;
// Each salt gives its own key, which seals one message.
constexpr Gcm::Nonce kNonce{};

struct Stretched {
  Seed key;
  /// The verifier is stored, to tell a wrong passphrase from a forged file. It helps a guesser no more than
  /// the tag does.
  Digest verifier;
};

// scrypt's memory accesses depend on the passphrase by design.
Stretched stretch(ByteView passphrase, ByteView salt, std::uint64_t work_factor) {
  constexpr std::uint64_t kBlockSize = 8;
  constexpr std::uint64_t kMemoryLimit = std::uint64_t{2048} << kMaxWorkFactor;
  SecretBytes out(2 * Seed::kSize);
  check_openssl(EVP_PBE_scrypt(text_of(passphrase).data(), passphrase.size(), salt.data(), salt.size(),
                               std::uint64_t{1} << work_factor, kBlockSize, 1, kMemoryLimit, out.data(),
                               out.size()));
  return {Seed::from(ByteView(out).first(Seed::kSize)), Seed::from(ByteView(out).last(Seed::kSize)).bytes};
}

// The tag covers the header as it stood before the secret's section was added.
std::string associated_data(Value header) {
  std::vector<Value> sections = header["sections"].items();
  sections.pop_back();
  return header.set("sections", Value::list(std::move(sections))).canonical();
}

}  // namespace

void add_secret(Writer& writer, ByteView secret) { writer.add(kSection, secret); }

void add_sealed_secret(Writer& writer, ByteView secret, ByteView passphrase, unsigned work_factor) {
  if (passphrase.empty()) throw Error(Cause::request, "the passphrase is empty");
  if (work_factor < kMinWorkFactor || work_factor > kMaxWorkFactor) {
    throw Error(Cause::request, "the passphrase's work factor must be from 10 to 20");
  }
  Bytes salt(kSaltSize);
  fill_random(salt);
  const Stretched stretched = stretch(passphrase, salt, work_factor);
  writer.header().set("protection", Value::object({{"kdf", "scrypt"},
                                                   {"log_n", work_factor},
                                                   {"salt", to_hex(salt)},
                                                   {"verifier", stretched.verifier}}));
  Bytes sealed(secret.size() + Gcm::kTagSize);
  Gcm(stretched.key).seal(kNonce, bytes_of(writer.header().canonical()), secret, sealed);
  writer.add_copy(kSection, sealed);
}

bool is_protected(const Value& header) { return header.has("protection"); }

SecretBytes read_stored_secret(Reader& reader, std::size_t size) {
  const std::size_t stored_size = size + (is_protected(reader.header()) ? Gcm::kTagSize : 0);
  reader.expect(kSection, stored_size);
  SecretBytes stored(stored_size);
  reader.read_into(kSection, stored);
  reader.finish();
  return stored;
}

SecretBytes unseal_secret(const Value& header, SecretBytes stored,
                          const std::function<SecretBytes()>& passphrase) {
  if (!is_protected(header)) return stored;
  const Value& protection = header["protection"];
  if (const std::string& kdf = protection["kdf"].text(); kdf != "scrypt") {
    needs_newer_release("the passphrase method \"" + kdf + "\"");
  }
  const std::uint64_t work_factor = protection["log_n"].number(kMinWorkFactor, kMaxWorkFactor);
  const Bytes salt = protection["salt"].bytes(kSaltSize);
  const Digest verifier = protection["verifier"].digest();
  if (!passphrase) throw Error(Cause::request, "the key is protected, and no passphrase was given");

  const Stretched stretched = stretch(passphrase(), salt, work_factor);
  if (!same_bytes(stretched.verifier, verifier)) throw Error(Cause::passphrase, "wrong passphrase");
  SecretBytes secret(stored.size() - Gcm::kTagSize);
  if (!Gcm(stretched.key).open(kNonce, bytes_of(associated_data(header)), stored, secret)) {
    throw Error(Cause::damaged, "damaged: the key was changed after it was protected");
  }
  return secret;
}

}  // namespace latcrypt::file
