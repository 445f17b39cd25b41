#include "keypolicy/construction.hpp"

namespace latcrypt::keypolicy {

EnvelopeHeader::EnvelopeHeader(const api::Label& label, const Digest& name, Bytes wires)
    : scheme(label.scheme),
      params(label.params.canonical()),
      authority(label.header()["authority"].digest()),
      name(name),
      wires(std::move(wires)) {}

PublicKey PublicPart::with_revocations(std::uint32_t /*revision*/,
                                       std::span<const Serial> /*serials*/) const {
  throw Error(Cause::request, "a public key of this scheme cannot revoke keys");
}

api::CiphertextKeys accept_header(const Decapsulation& opened, const Schema& schema,
                                  const file::Reader& reader) {
  api::accept_header(opened.keys, opened.valid, reader);
  return {opened.keys.key, opened.keys.rewritten, api::ForAttributes{schema, opened.record()}};
}

Record open_ciphertext(const Decapsulation& opened, file::Reader& reader, Sink& out) {
  api::accept_header(opened.keys, opened.valid, reader);
  Record record = opened.record();
  api::open_payload(opened.keys, reader, out);
  return record;
}

}  // namespace latcrypt::keypolicy
