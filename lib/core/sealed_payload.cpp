#include "core/sealed_payload.hpp"

#include "backend/backend.hpp"
#include "file/header.hpp"

namespace latcrypt::api {

SealedPayload::SealedPayload(Engine& engine, const CiphertextKeys& keys, file::Reader& reader,
                             bool kept_whole, const TrustedSigners& signers)
    : engine_(engine),
      key_(keys.key.payload()),
      compressed_(api::is_compressed(reader.header())),
      kept_whole_(kept_whole),
      sealed_(reader.input().bytes()),
      opened_(key_, sealed_) {
  const bool is_signed = file::is_signed(reader.header());
  if (!is_signed && !signers.empty()) refuse_unsigned();
  if (is_signed && kept_whole) statement_ = Statement::read(opened_);
  sealed_.replay();
  if (is_signed && !kept_whole) content_.emplace(engine, signers, reader.header(), keys.audience, opened_);
}

void SealedPayload::carry_signature(file::Value& header, const Audience& audience) const {
  if (!statement_) return;
  if (!statement_->fits(header, audience)) refuse_to_void("which names other readers than it would have");
  file::mark_signed(header);
}

void SealedPayload::reseal(const Seed& new_key, Sink& out) {
  const std::shared_ptr<Backend> backend = engine_.backend({});
  file::reseal_payload(key_, new_key, sealed_, out, backend->threads());
}

std::size_t SealedPayload::read(ByteSpan buffer) {
  return content_ ? content_->read(buffer) : opened_.read(buffer);
}

}  // namespace latcrypt::api
