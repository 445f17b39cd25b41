#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "core/key_files.hpp"
#include "ring/gadget.hpp"

// What the key files of gpv, ibe, cpabe and kpabe have in common.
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

  void write(file::Writer& writer) const override;
  void describe(file::Value& report) const override;
  [[nodiscard]] Schema schema() const override { return schema_ ? *schema_ : PublicKeyState::schema(); }

  [[nodiscard]] const Bytes& lattice_key() const { return lattice_key_; }

 protected:
  /// Makes a Public of `arguments` and the section "public". Throws Cause::damaged unless it has the
  /// parameters and ids of the file's label.
  template <class Public, class... Arguments>
  static std::shared_ptr<Public> read_as(const Label& stored, file::Reader& reader, const Gadget& gadget,
                                         const Arguments&... arguments) {
    auto key = std::make_shared<Public>(arguments..., read_lattice_key(reader, gadget));
    key->expect_ids(stored);
    return key;
  }

 private:
  static Bytes read_lattice_key(file::Reader& reader, const Gadget& gadget);
  void expect_ids(const Label& stored) const;

  Bytes lattice_key_;
  std::optional<Schema> schema_;
};

}  // namespace latcrypt::api
