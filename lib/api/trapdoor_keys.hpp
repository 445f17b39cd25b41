#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "api/scheme.hpp"
#include "ring/gadget.hpp"

// What the key files of gpv, ibe and cpabe have in common.
namespace latcrypt::api {

/// The fields of ring_params, and base_bits.
file::Value gadget_params(const Gadget& gadget);

/// For a scheme with one parameter set: returns `standard`. Throws Cause::damaged if `stored` differs.
file::Value only_params(const file::Value& stored, file::Value standard);

/// A raw section of any size up to a limit.
Bytes read_up_to(file::Reader& reader, std::string_view name, std::size_t max_size);

/// A public key that is the row A, and perhaps a schema.
class TrapdoorKey : public PublicKeyState {
 public:
  /// The ids are worked out from the arguments.
  TrapdoorKey(std::string_view scheme, const file::Value& params, Bytes lattice_key,
              std::optional<Schema> schema = {});

  /// The section "public".
  static Bytes read_lattice_key(file::Reader& reader, const Gadget& gadget);
  /// Throws Cause::damaged unless a file's label has this key's parameters and ids.
  void expect_ids(const Label& stored) const;

  void write(file::Writer& writer) const override;
  void describe(file::Value& report) const override;
  [[nodiscard]] Schema schema() const override { return schema_ ? *schema_ : PublicKeyState::schema(); }

  [[nodiscard]] const Bytes& lattice_key() const { return lattice_key_; }

 private:
  Bytes lattice_key_;
  std::optional<Schema> schema_;
};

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

/// Gives a new key its secret.
KeyPair key_pair(const std::shared_ptr<SecretKeyState>& key, ByteView secret);

}  // namespace latcrypt::api
