#pragma once

#include <optional>
#include <span>
#include <vector>

#include "archive/container/index.hpp"
#include "keypolicy/envelope.hpp"

namespace latcrypt::archive {

/// Returns the hash that names the policy of a plan or a user's key. A master key has none.
std::optional<Digest> policy_id_of(const api::FileState& file);

/// Opens the envelopes of one sealed file, each with the first key that can.
class Keyring {
 public:
  /// Keeps the keys of the file's authority. If there is none, it throws as latcrypt::decrypt() does.
  Keyring(api::Engine& engine, std::span<const SecretKey> keys, const api::OpenFields& settings,
          const api::Label& label);

  [[nodiscard]] const PublicKey& public_key() const { return public_key_; }

  /// Says, from public data, whether some key's policy holds.
  [[nodiscard]] bool admits(const keypolicy::EnvelopeHeader& entry) const;
  /// Opens the admitted envelope at which `index` stands.
  keypolicy::OpenedEnvelope open(IndexReader& index, const keypolicy::EnvelopeHeader& entry);
  /// Takes note that a cut lacks that envelope. This throws, or else warns, as the settings say.
  void report_absent(const IndexReader& index, const keypolicy::EnvelopeHeader& entry);

  /// Keeps the first envelope that no key admits, from which refuse() learns why.
  void note_denied(IndexReader& index);
  /// Throws Cause::denied, for a file of which nothing opened.
  [[noreturn]] void refuse();

 private:
  api::Engine& engine_;
  api::OpenFields settings_;
  std::vector<SecretKey> keys_;
  PublicKey public_key_;
  /// These are worked out for the keys only once a cut lacks something.
  std::vector<std::optional<Digest>> policy_ids_;
  Bytes denied_;
  bool is_partial_ = false;
};

}  // namespace latcrypt::archive
