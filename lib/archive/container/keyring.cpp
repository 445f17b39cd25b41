#include "archive/container/keyring.hpp"

#include <algorithm>
#include <utility>

#include "keypolicy/parts.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::archive {
namespace {

std::vector<SecretKey> keys_of_authority(std::span<const SecretKey> keys, const api::Label& label) {
  if (keys.empty()) throw Error(Cause::request, "a key is needed to open it");
  std::vector<SecretKey> own;
  for (const SecretKey& key : keys) {
    const api::Label& of_key = key.state().label;
    if (of_key.scheme == label.scheme && of_key.authority == label.authority) own.push_back(key);
  }
  // Another authority of the same scheme is the more telling mismatch.
  const auto nearest = std::ranges::find(keys, label.scheme, &SecretKey::scheme);
  if (own.empty()) own.push_back(nearest == keys.end() ? keys.front() : *nearest);
  for (const SecretKey& key : own) label.expect_from(key.state().label);
  return own;
}

// A schema only ever grows, so the longest is the newest.
PublicKey newest_public_key(const std::vector<SecretKey>& keys) {
  const auto length = [](const SecretKey& key) { return key.public_key().schema().json().size(); };
  return std::ranges::max_element(keys, {}, length)->public_key();
}

bool key_admits(const SecretKey& key, const keypolicy::EnvelopeHeader& entry) {
  return key.state().label.kind == api::Kind::master_key || keypolicy::user_part(key).admits(entry);
}

}  // namespace

std::optional<Digest> policy_id_of(const api::FileState& file) {
  file::Value facts = file.label.header();
  file.describe(facts);
  return facts.has("policy_id") ? std::optional(facts["policy_id"].digest()) : std::nullopt;
}

Keyring::Keyring(api::Engine& engine, std::span<const SecretKey> keys, const api::OpenFields& settings,
                 const api::Label& label)
    : engine_(engine),
      settings_(settings),
      keys_(keys_of_authority(keys, label)),
      public_key_(newest_public_key(keys_)) {}

bool Keyring::admits(const keypolicy::EnvelopeHeader& entry) const {
  return std::ranges::any_of(keys_, [&](const SecretKey& key) { return key_admits(key, entry); });
}

keypolicy::OpenedEnvelope Keyring::open(IndexReader& index, const keypolicy::EnvelopeHeader& entry) {
  const SecretKey& key =
      *std::ranges::find_if(keys_, [&](const SecretKey& one) { return key_admits(one, entry); });
  const Bytes envelope = index.read_envelope();
  keypolicy::OpenedEnvelope opened =
      as_listed([&] { return keypolicy::open_envelope(engine_, key, envelope, {}); });
  if (opened.name != entry.name) tampered();
  return opened;
}

void Keyring::report_absent(const IndexReader& index, const keypolicy::EnvelopeHeader& entry) {
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    if (policy_ids_.size() == i) policy_ids_.push_back(policy_id_of(keys_[i].state()));
    if (policy_ids_[i] == index.cut_for() && key_admits(keys_[i], entry)) tampered();
  }
  // Anyone can claim a cut, so a reader who has not asked for one must not take it for the whole.
  if (!settings_.allow_partial) {
    throw DetailedError(Cause::denied,
                        "it was cut for another policy, and lacks parts that the key would open",
                        Reason::cut_for_another_policy);
  }
  if (!std::exchange(is_partial_, true))
    engine_.warn(
        Error(Cause::denied, "it was cut for another policy, so parts that the key would open are missing"));
}

void Keyring::note_denied(IndexReader& index) {
  if (denied_.empty()) denied_ = index.read_envelope();
}

void Keyring::refuse() {
  const std::string sentence =
      std::string("no part of it opens with ") + (keys_.size() > 1 ? "these keys" : "this key");
  if (is_partial_) throw Error(Cause::denied, sentence + ": it was cut for another policy");
  try {
    if (!denied_.empty()) keypolicy::open_envelope(engine_, keys_.front(), denied_, {});
  } catch (const Error& error) {
    if (error.cause() == Cause::denied) throw DetailedError(error).saying(sentence + ": " + error.what());
    if (error.cause() == Cause::system || error.cause() == Cause::unavailable) throw;
  }
  // The envelope is damaged, or opens though the index says that it does not.
  if (!denied_.empty()) tampered();
  throw Error(Cause::denied, sentence);
}

}  // namespace latcrypt::archive
