#pragma once

#include <memory>
#include <utility>

#include "core/scheme.hpp"

// The shapes of key that several schemes have.
namespace latcrypt::api {

/// A secret key whose file starts as its public key's does.
template <class Public>
class SecretOf : public SecretKeyState {
 public:
  SecretOf(std::shared_ptr<const Public> key, Kind kind, std::size_t size)
      : key_(std::move(key)), size_(size) {
    label = key_->label.as(kind);
  }

  void write(file::Writer& writer) const override { key_->write(writer); }
  void describe(file::Value& report) const override { key_->describe(report); }
  [[nodiscard]] std::size_t secret_size() const override { return size_; }
  [[nodiscard]] PublicKey public_key() const override { return PublicKey(key_); }

  [[nodiscard]] const std::shared_ptr<const Public>& key() const { return key_; }

 private:
  std::shared_ptr<const Public> key_;
  std::size_t size_;
};

/// The key from which an authority issues others. Its secret is so many seeds.
template <class Public, std::size_t kSeeds = 1>
class MasterOf : public SecretOf<Public> {
 public:
  explicit MasterOf(std::shared_ptr<const Public> key)
      : SecretOf<Public>(std::move(key), Kind::master_key, kSeeds * Seed::kSize) {}

  void expect_decrypting() const override { this->refuse("a user's key that it has issued"); }
};

/// Gives a new key its secret.
inline KeyPair key_pair(const std::shared_ptr<SecretKeyState>& key, ByteView secret) {
  key->secret.assign(secret.begin(), secret.end());
  return {key->public_key(), SecretKey(key)};
}

/// Reads the keys of a scheme in which a master key issues users' keys. Both start with a Head.
template <class Public, class Master, class User, class Head = Public>
class AuthorityFiles : public Scheme {
 public:
  std::shared_ptr<PublicKeyState> read_public_key(const Label& label, file::Reader& reader) const final {
    return Public::read(label, reader);
  }

  std::shared_ptr<SecretKeyState> read_secret_key(const Label& label, file::Reader& reader) const final {
    if (label.kind == Kind::user_key) return User::read(Head::read(label, reader), reader);
    label.expect(label.scheme, Kind::master_key);
    return std::make_shared<Master>(Head::read(label, reader));
  }
};

}  // namespace latcrypt::api
