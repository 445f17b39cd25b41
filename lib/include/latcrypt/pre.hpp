#pragma once

#include <cstddef>
#include <memory>

#include "latcrypt/context.hpp"
#include "latcrypt/crypt.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/handle.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt::api::pre {
class FileQueue;
struct PolynomialsState;
}  // namespace latcrypt::api::pre

/// In proxy re-encryption, a proxy turns one party's ciphertexts into another's, and can read neither. It
/// must be honest, and must not collude with the recipient. It may take only files that the delegator
/// encrypted herself, and the recipient only the proxy's output: a crafted file gives a secret key away. The
/// delegator opens a file from someone else with DecryptSettings::checked_only(), and encrypts it afresh.
///
/// A key of another scheme or kind, and a hop past the limit, give Cause::request. A ciphertext under another
/// key gives Cause::denied.
namespace latcrypt::pre {

enum class ParameterSet {
  flooded,  ///< This is BV with noise that hides the delegator's key from the recipient.
  compact,  ///< This BV is small and fast, but a recipient of a few files can work out that key.
  gsw,      ///< Ring-GSW ciphertexts add and multiply. They hide that key no better than compact ones.
};

struct ReencryptOptions {
  bool armor = false;
};

LATCRYPT_API KeyPair setup(Context& context, ParameterSet set = ParameterSet::flooded);

/// Makes the proxy's key, which works in this direction only. The two parties need the same set. Logs a
/// warning unless that set is `flooded`.
LATCRYPT_API SecretKey keygen(Context& context, const SecretKey& delegator, const PublicKey& recipient);

/// Streams in constant memory. latcrypt::decrypt opens the result, before or after any hop. Before
/// the first, it checks the file exactly by encrypting its seed again.
LATCRYPT_API void encrypt(Context& context, const PublicKey& key, Source& in, Sink& out,
                          const EncryptOptions& options = {});
LATCRYPT_API void encrypt(Context& context, const PublicKey& key, const EncryptSettings& settings, Source& in,
                          Sink& out);

/// Rewrites the header, and copies the payload untouched.
LATCRYPT_API void reencrypt(Context& context, const SecretKey& key, Source& in, Sink& out,
                            const ReencryptOptions& options = {});

/// Re-encrypts a queue of files, whose arithmetic goes to the back end as one batch. A call that throws
/// concerns its own file alone, and leaves that file out of the queue.
class LATCRYPT_API Reencryptor {
 public:
  /// `context` must outlive it.
  Reencryptor(Context& context, const SecretKey& key, const ReencryptOptions& options = {});
  Reencryptor(Reencryptor&&) noexcept;
  Reencryptor& operator=(Reencryptor&&) noexcept;
  ~Reencryptor();

  /// This many files make a good batch, in bounded memory. Empty the queue when it is that long.
  [[nodiscard]] std::size_t batch_size() const;
  /// Reads a file up to its payload. `in` must last until the file is popped.
  void push(Source& in);
  /// Writes the oldest file, reading its payload only now.
  void pop(Sink& out);

 private:
  std::unique_ptr<api::pre::FileQueue> queue_;
};

/// This handle holds one or more encrypted polynomials of Z_2[x] / (x^n + 1), with at most 256 MiB of
/// ciphertext. A plaintext is n / 8 bytes, of which bit i % 8 of byte i / 8 is the coefficient of x^i.
/// Nothing authenticates them.
class LATCRYPT_API Polynomials : public Handle<api::pre::PolynomialsState> {
 public:
  using Handle::Handle;

  static Polynomials load(Context& context, Source& in);
  static Polynomials load(Context& context, Source&& in) { return load(context, in); }
  void save(Sink& out, const SaveOptions& options = {}) const;

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] unsigned hops() const;
};

/// Returns the size of one plaintext polynomial, n / 8.
LATCRYPT_API std::size_t plaintext_bytes(const PublicKey& key);

/// `plaintexts` is a whole number of polynomials.
LATCRYPT_API Polynomials encrypt(Context& context, const PublicKey& key, ByteView plaintexts);
LATCRYPT_API Polynomials reencrypt(Context& context, const SecretKey& key, const Polynomials& in);
LATCRYPT_API SecretBytes decrypt(Context& context, const SecretKey& key, const Polynomials& in);

/// These combine each polynomial with the one at the same place. Both sides must be Ring-GSW, under one key.
/// A result whose noise could make it decrypt wrongly is refused with Cause::request. Noise grows least with
/// the fresher factor on the right.
LATCRYPT_API Polynomials add(Context& context, const Polynomials& left, const Polynomials& right);
LATCRYPT_API Polynomials multiply(Context& context, const Polynomials& left, const Polynomials& right);

}  // namespace latcrypt::pre
