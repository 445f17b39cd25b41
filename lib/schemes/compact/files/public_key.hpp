#pragma once

#include <memory>
#include <span>

#include "compact_files/program.hpp"
#include "compact_math/authority.hpp"
#include "keypolicy/construction.hpp"

namespace latcrypt::compact::files {

class Public final : public api::PublicKeyState, public keypolicy::PublicPart {
 public:
  /// The ids are worked out from the arguments. The serials may repeat, in any order.
  Public(const Params& params, Schema schema, Bytes lattice_key, std::uint32_t revision = 0,
         std::span<const Serial> revoked = {});
  /// Reads the part that every key file starts with. Throws Cause::damaged unless it has the label's ids.
  static std::shared_ptr<Public> read(const api::Label& label, file::Reader& reader);

  void write(file::Writer& writer) const override;
  void describe(file::Value& report) const override;
  [[nodiscard]] Schema schema() const override { return schema_; }
  void explain(const Policy& policy, file::Value& report) const override;

  std::vector<keypolicy::Encapsulation> encapsulate(
      api::Engine& engine, std::span<const keypolicy::Record> records) const override;
  [[nodiscard]] std::size_t ciphertext_bytes(const keypolicy::Record& record) const override;
  Plan plan(api::Engine& engine, const Policy& policy) const override;
  [[nodiscard]] std::unique_ptr<keypolicy::Evaluator> evaluator(const Policy& policy) const override;
  [[nodiscard]] const keypolicy::Revocations* revocations() const override { return &revocations_; }
  [[nodiscard]] bool lacks_revocations_of(file::Reader& reader) const override;
  [[nodiscard]] PublicKey with_revocations(std::uint32_t revision,
                                           std::span<const Serial> serials) const override;

  [[nodiscard]] const Params& params() const { return params_; }
  [[nodiscard]] const Bytes& lattice_key() const { return lattice_key_; }
  [[nodiscard]] const Digest& authority() const { return *label.authority; }
  [[nodiscard]] TextCoder texts() const;
  [[nodiscard]] Program program_of(const policy::Policy& policy) const;
  [[nodiscard]] std::shared_ptr<AuthorityElements> on(const std::shared_ptr<Backend>& backend) const;

 private:
  [[nodiscard]] Bytes encode_revocations() const;
  /// Refuses a policy for which no key could be issued.
  [[nodiscard]] Program checked_program(const Policy& policy) const;

  Params params_;
  Schema schema_;
  Bytes lattice_key_;
  HolderWires holders_;
  keypolicy::Revocations revocations_;
  api::Expanded<AuthorityElements> expanded_;
};

}  // namespace latcrypt::compact::files
